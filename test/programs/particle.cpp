struct Particle {
  char bytes[48];
};

// The test generates this from particle.idl.
#if __has_include("glue.cpp")
#include "glue.cpp"
#endif
