// Text that must stay text. </script><img src=x onerror="document.title='taken'">
#include <emheap.h>
#include <stdlib.h>

#include "keep.h"

FRAME void *odd(void) __asm__("</script><img src=x onerror=alert(1)>");
FRAME void *odd(void) { return keep(malloc(1000)); }

int main(int argc, char **argv) {
  (void)argv;
  if (argc == 1) {
    emheap_mark("</script><b>bold</b>");
    odd();
  }
  return 0;
}
