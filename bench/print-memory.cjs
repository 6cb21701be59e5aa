process.on("exit", () => console.error(`resident ${process.resourceUsage().maxRSS}`));
