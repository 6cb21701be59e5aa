#include <cmath>

#include "image.h"

namespace filters {

__attribute__((noinline)) static void smear(const Image &from, Image &to, int stepX, int stepY) {
  to.paint([&](int x, int y, Color) {
    Color mean = from.at(x - 2 * stepX, y - 2 * stepY);
    for (int i = -1; i <= 2; i++) {
      mean = mix(mean, from.at(x + i * stepX, y + i * stepY), 1.0F / float(i + 3));
    }
    return mean;
  });
}

void blur(Image &image) {
  // The sample's leak: nothing deletes this.
  auto *halfway = new Image;
  smear(image, *halfway, 1, 0);
  smear(*halfway, image, 0, 1);
} // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks)

void sharpen(Image &image) {
  Image halfway;
  Image soft;
  smear(image, halfway, 1, 0);
  smear(halfway, soft, 0, 1);
  image.paint([&soft](int x, int y, Color color) {
    Color around = soft.at(x, y);
    return Color{2 * color.red - around.red, 2 * color.green - around.green,
                 2 * color.blue - around.blue};
  });
}

static void shiftTemperature(Image &image, float shift) {
  image.paint([shift](int, int, Color color) {
    return Color{color.red + shift, color.green + shift / 4, color.blue - shift};
  });
}

void warm(Image &image) { shiftTemperature(image, 14); }
void cool(Image &image) { shiftTemperature(image, -14); }

void monochrome(Image &image) {
  image.paint([](int, int, Color color) {
    float light = 0.3F * color.red + 0.59F * color.green + 0.11F * color.blue;
    return Color{light, light, light};
  });
}

void vignette(Image &image) {
  image.paint([](int x, int y, Color color) {
    float distance = std::hypot(float(x) / Image::width - 0.5F, float(y) / Image::height - 0.5F);
    return mix(color, {0, 0, 0}, 2.2F * distance * distance * distance);
  });
}

} // namespace filters
