import { closeModel, openModel } from "./scene";

const [open, close] = document.querySelectorAll("button");
const status = document.querySelector("#status") as HTMLElement;

open.addEventListener("click", function onOpen() {
  status.textContent = openModel();
});
close.addEventListener("click", function onClose() {
  closeModel();
  status.textContent = "";
});
open.disabled = close.disabled = false;
