#include <AL/al.h>
#include <AL/alc.h>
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

  ALuint sounds[4];
  ALuint source = 0;
  alGenBuffers(4, sounds);
  alGenSources(1, &source);
  alDeleteSources(1, &source);
  alDeleteBuffers(1, sounds);
}

int main(void) {
  alcMakeContextCurrent(alcCreateContext(alcOpenDevice(NULL), NULL));
  EmscriptenWebGLContextAttributes attributes;
  emscripten_webgl_init_context_attributes(&attributes);
  return emscripten_webgl_make_context_current(
      emscripten_webgl_create_context("canvas", &attributes));
}
