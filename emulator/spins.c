/* A loop that the user wrote to wait for another thread never yields, so a
   timer looks for threads that are stuck. One whose registers repeat is only
   waiting, and taking it off the processor changes no order. Any other is left
   alone for much longer. */
#include "emulator/machine.h"

#include <link.h>
#include <signal.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

enum {
  TICK_NANOSECONDS = 1000000,
  LONGEST_TURN_NANOSECONDS = 500000000,
  SAMPLES = 8,
  PAUSES_BETWEEN_LOOKS = 256
};

static struct {
  uintptr_t code, code_size; /* the segment that holds the kernel */
  uint64_t turn, since;
  uint64_t samples[SAMPLES];
  unsigned sample_count;
  bool has_timer;
  timer_t timer;
  struct sigaction program_action;
} watch;

static uint64_t mix(uint64_t hash, const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++)
    hash = (hash + ((const unsigned char *)bytes)[i]) * 0x9e3779b97f4a7c15U;
  return hash;
}

static bool registers_repeat(const mcontext_t *registers) {
  uint64_t hash = mix(0, registers->gregs, REG_RIP * sizeof(greg_t));
  hash = mix(hash, registers->fpregs->_xmm, sizeof registers->fpregs->_xmm);
  bool repeats = false;
  for (unsigned i = 0; i < SAMPLES && i < watch.sample_count; i++)
    repeats |= watch.samples[i] == hash;
  watch.samples[watch.sample_count++ % SAMPLES] = hash;
  return repeats;
}

/* Runs on the thread's stack, so its registers are saved along with it. The C
   library, which may hold locks, is never interrupted. */
static void on_tick(int number, siginfo_t *details, void *context) {
  (void)number, (void)details;
  const mcontext_t *registers = &((ucontext_t *)context)->uc_mcontext;
  if (registers->gregs[REG_RIP] - watch.code >= watch.code_size)
    return;
  if (watch.turn != machine.turn) {
    watch.turn = machine.turn;
    watch.since = heddle_port_nanoseconds();
    watch.sample_count = 0;
  }
  if (registers_repeat(registers)) {
    machine.thread->wait = WAIT_SPIN;
    suspend_thread();
  } else if (heddle_port_nanoseconds() - watch.since >
             LONGEST_TURN_NANOSECONDS) {
    heddle_port_pause();
  }
}

/* A loop that polls does yield. It only waits if its stack, which then holds
   its registers, keeps coming back to the same bytes. */
bool is_spinning(struct thread *thread) {
  if (thread->wait != WAIT_PAUSE) {
    thread->pauses = thread->landmark_seen = 0;
    return thread->wait == WAIT_SPIN;
  }
  uint64_t phase = ++thread->pauses % PAUSES_BETWEEN_LOOKS;
  if (thread->pauses >= PAUSES_BETWEEN_LOOKS && phase <= SAMPLES) {
    uint64_t hash = mix(0, thread->fiber.saved, thread->fiber.size);
    if (phase == 0)
      thread->landmark = hash;
    else if (hash == thread->landmark)
      thread->landmark_seen = thread->pauses;
  }
  return thread->landmark_seen && thread->pauses - thread->landmark_seen <=
                                      PAUSES_BETWEEN_LOOKS + SAMPLES;
}

static int find_code(struct dl_phdr_info *object, size_t size, void *kernel) {
  (void)size;
  for (int i = 0; i < object->dlpi_phnum; i++) {
    watch.code = object->dlpi_addr + object->dlpi_phdr[i].p_vaddr;
    watch.code_size = object->dlpi_phdr[i].p_memsz;
    if (object->dlpi_phdr[i].p_type == PT_LOAD &&
        (uintptr_t)kernel - watch.code < watch.code_size)
      return true;
  }
  return false;
}

/* Debuggers pass SIGVTALRM on in silence. */
void watch_for_spins(void) {
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                           .sigev_signo = SIGVTALRM,
                           ._sigev_un._tid = (pid_t)syscall(SYS_gettid)};
  watch.turn = 0;
  watch.has_timer =
      dl_iterate_phdr(find_code, machine.launch->kernel) &&
      timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &watch.timer) == 0;
  if (!watch.has_timer)
    return;
  struct sigaction action = {.sa_sigaction = on_tick,
                             .sa_flags = SA_SIGINFO | SA_NODEFER | SA_RESTART};
  sigaction(SIGVTALRM, &action, &watch.program_action);
  struct itimerspec period = {{0, TICK_NANOSECONDS}, {0, TICK_NANOSECONDS}};
  timer_settime(watch.timer, 0, &period, NULL);
}

void stop_watching_for_spins(void) {
  if (!watch.has_timer)
    return;
  timer_delete(watch.timer);
  signal(SIGVTALRM, SIG_IGN); /* discards a tick that is on its way */
  sigaction(SIGVTALRM, &watch.program_action, NULL);
}
