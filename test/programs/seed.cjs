globalThis.crypto.getRandomValues = (numbers) => numbers.fill(Number(process.env.SEED));
