export const setup = (page) => page.waitForSelector("#open:enabled");

export default async function (page) {
  await page.click("#open");
  await page.click("#close");
}
