/* Preloaded, it makes the cache's disk seem full, or with -DREAD_ONLY that.
   Only the cache makes its files with mkostemp. */
#include <errno.h>
#include <fcntl.h>

int mkostemp(char *pattern, int flags);

int mkostemp(char *pattern, int flags) {
  (void)pattern;
#ifdef READ_ONLY
  (void)flags;
  errno = EROFS;
  return -1;
#else
  return open("/dev/full", O_WRONLY | flags);
#endif
}
