// Connects the buttons of notes.html to the functions of notes.c.
const openButton = document.querySelector("#open");
const closeButton = document.querySelector("#close");

/** @param {boolean} isOpen */
function showState(isOpen) {
  openButton.disabled = isOpen;
  closeButton.disabled = !isOpen;
}

openButton.addEventListener("click", function onOpen() {
  Module._open_note();
  showState(true);
});

closeButton.addEventListener("click", function onClose() {
  Module._close_note();
  showState(false);
});

globalThis.Module = { onRuntimeInitialized: () => showState(false) };
