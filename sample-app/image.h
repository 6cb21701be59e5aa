#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

struct Color {
  float red, green, blue;
};

inline Color mix(Color from, Color to, float amount) {
  amount = std::clamp(amount, 0.0F, 1.0F);
  return {from.red + (to.red - from.red) * amount, from.green + (to.green - from.green) * amount,
          from.blue + (to.blue - from.blue) * amount};
}

// RGBA bytes, as a canvas takes them.
class Image {
public:
  static constexpr int width = 900;
  static constexpr int height = 560;

  Color at(int x, int y) const {
    const uint8_t *pixel = &bytes_[indexOf(x, y)];
    return {float(pixel[0]), float(pixel[1]), float(pixel[2])};
  }

  void set(int x, int y, Color color) {
    uint8_t *pixel = &bytes_[indexOf(x, y)];
    pixel[0] = toByte(color.red);
    pixel[1] = toByte(color.green);
    pixel[2] = toByte(color.blue);
  }

  // Replaces each pixel with `shade(x, y, old color)`.
  template <typename Shade> void paint(Shade shade) {
    for (int y = 0; y < height; y++) {
      for (int x = 0; x < width; x++) {
        set(x, y, shade(x, y, at(x, y)));
      }
    }
  }

  const std::vector<uint8_t> &bytes() const { return bytes_; }

private:
  static size_t indexOf(int x, int y) {
    return 4 * (size_t(std::clamp(y, 0, height - 1)) * width + std::clamp(x, 0, width - 1));
  }
  static uint8_t toByte(float value) { return uint8_t(std::clamp(value + 0.5F, 0.0F, 255.0F)); }

  std::vector<uint8_t> bytes_ = std::vector<uint8_t>(size_t(4) * width * height, 255);
};

void paintLandscape(Image &image);

namespace filters {
void blur(Image &image);
void sharpen(Image &image);
void warm(Image &image);
void cool(Image &image);
void monochrome(Image &image);
void vignette(Image &image);
} // namespace filters
