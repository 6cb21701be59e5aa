// One round of edits, for `emheap run --scenario`.
export async function setup(page) {
  await page.waitForSelector("[data-filter]:enabled");
}

export default async function edit(page) {
  for (const filter of ["warm", "sharpen", "blur", "cool"]) {
    await page.click(`[data-filter=${filter}]`);
  }
}
