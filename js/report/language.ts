// The report is in English. uPlot makes a number format for the browser's language as it loads, and
// throws if Intl refuses that tag, as it does WebKit's "C". So this must be imported before uPlot.
Object.defineProperty(navigator, "language", { value: "en" });
