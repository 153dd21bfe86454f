// Preloaded into a program, this counts its syncs and makes each take longer. The program and the benchmark share both
// numbers through the file that BENCH_DISK names.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static volatile struct {
  uint32_t added_us;
  uint32_t syncs;
} *disk;

static int (*real_fsync)(int), (*real_fdatasync)(int);

__attribute__((constructor)) static void start(void) {
  real_fsync = dlsym(RTLD_NEXT, "fsync");
  real_fdatasync = dlsym(RTLD_NEXT, "fdatasync");
  int file = open(getenv("BENCH_DISK"), O_RDWR);
  disk = mmap(NULL, sizeof *disk, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (disk == MAP_FAILED) abort();
  close(file);
}

static void linger(void) {
  __atomic_add_fetch(&disk->syncs, 1, __ATOMIC_RELAXED);
  struct timespec left = {0, disk->added_us * 1000L};
  while (left.tv_nsec > 0 && nanosleep(&left, &left) != 0 && errno == EINTR) {}
}

int fsync(int file) {
  linger();
  return real_fsync(file);
}

int fdatasync(int file) {
  linger();
  return real_fdatasync(file);
}
