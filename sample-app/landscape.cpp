// The picture that the editor opens with, so that it needs no file.
#include <cmath>

#include "image.h"

namespace {

constexpr float shore = 400;

float ridge(float x, float layer) {
  float height = 235 + 42 * layer;
  float size = 46 - 8 * layer;
  float frequency = 0.006F + 0.0012F * layer;
  for (int octave = 0; octave < 6; octave++) {
    height += size * (std::fabs(std::sin(x * frequency + 2.3F * layer + float(octave))) - 0.6F);
    size *= 0.5F;
    frequency *= 2.13F;
  }
  return height;
}

Color aboveWater(float x, float y) {
  const Color glow = {255, 190, 130};
  Color color = mix(mix({34, 40, 92}, {205, 105, 125}, y / 190), glow, (y - 150) / 130);
  float fromSun = std::hypot(x - 590, y - 178);
  color = mix(color, {255, 214, 160}, 0.75F * std::exp(-fromSun / 95));
  color = mix(color, {255, 246, 222}, 36 - fromSun);
  for (int index = 0; index < 4; index++) {
    auto layer = float(index);
    float depth = y - ridge(x, layer);
    Color rock = mix({158, 102, 138}, {26, 28, 62}, layer / 3);
    color = mix(color, mix(rock, glow, std::min(depth / 420, 0.22F)), depth);
  }
  return color;
}

} // namespace

void paintLandscape(Image &image) {
  image.paint([&image](int x, int y, Color) {
    float depth = float(y) - shore;
    if (depth <= 0) {
      return aboveWater(float(x), float(y));
    }
    float ripple = std::sin(depth * 0.8F + 2 * std::sin(float(x) * 0.021F)) * depth * 0.07F;
    Color mirrored = image.at(x + int(ripple), int(shore - depth * 1.7F));
    return mix(mirrored, {22, 30, 70}, 0.25F + depth / 520);
  });
}
