#include <AL/al.h>
#include <AL/alc.h>
#include <GLES2/gl2.h>
#include <emscripten.h>
#include <emscripten/html5.h>

static EM_BOOL on_key(int type, const EmscriptenKeyboardEvent *event, void *context) {
  return type && event && context;
}

// Emscripten keeps a string for each name that it is asked for, and one struct for key events.
static void ask_for_buffers(void) {
  static const GLenum NAMES[] = {GL_VENDOR, GL_RENDERER, GL_VERSION, GL_SHADING_LANGUAGE_VERSION};
  static int draws;
  glGetString(NAMES[draws % 4]);
  if (++draws == 3) {
    emscripten_set_keydown_callback(EMSCRIPTEN_EVENT_TARGET_WINDOW, NULL, 0, on_key);
  }
}

EMSCRIPTEN_KEEPALIVE void draw(void) {
  ask_for_buffers();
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
