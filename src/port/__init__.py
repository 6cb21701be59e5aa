"""The Emscripten port behind emheap's link flag. port.py lists the steps of a link, and only
emcc.py touches the internals of emcc.

Two things here are called a runtime. "emheap's runtime" is the C code that is linked into the app
(src/runtime). "Emscripten's JS runtime" is the JavaScript that emcc generates around the wasm.
"""
