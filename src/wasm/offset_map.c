#include "wasm/offset_map.h"

void emheap_offset_map_add(emheap_offset_map *map, size_t old_offset, size_t new_offset) {
  emheap_offset_point point = {(uint32_t)old_offset, (uint32_t)new_offset};
  emheap_append(&map->points, &point, sizeof point);
}

uint32_t emheap_offset_map_count(const emheap_offset_map *map) {
  return EMHEAP_COUNT(emheap_offset_point, map->points);
}

void emheap_offset_map_shift(emheap_offset_map *map, uint32_t first, size_t distance) {
  for (uint32_t i = first; i < emheap_offset_map_count(map); i++) {
    EMHEAP_ITEMS(emheap_offset_point, map->points)[i].new_offset += (uint32_t)distance;
  }
}

uint32_t emheap_offset_map_lookup(const emheap_offset_map *map, uint32_t old_offset) {
  uint32_t count = emheap_count_up_to(&map->points, sizeof(emheap_offset_point), old_offset);
  if (count == 0) {
    return old_offset;
  }
  emheap_offset_point point = EMHEAP_ITEMS(emheap_offset_point, map->points)[count - 1];
  return old_offset - point.old_offset + point.new_offset;
}

void emheap_offset_map_free(emheap_offset_map *map) { emheap_buffer_free(&map->points); }
