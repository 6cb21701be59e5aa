#include <GLES2/gl2.h>
#include <emscripten.h>
#include <emscripten/html5.h>

EMSCRIPTEN_KEEPALIVE void draw(void) {
  GLuint textures[3];
  GLuint buffer = 0;
  glGenTextures(3, textures);
  glGenBuffers(1, &buffer);
  glDeleteBuffers(1, &buffer);
  glDeleteTextures(1, textures);
}

int main(void) {
  EmscriptenWebGLContextAttributes attributes;
  emscripten_webgl_init_context_attributes(&attributes);
  return emscripten_webgl_make_context_current(
      emscripten_webgl_create_context("canvas", &attributes));
}
