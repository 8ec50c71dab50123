/* The device's end of the mailbox in include/image.h, for a target construct
   with device(ancestor: 1). The thread makes the copies that the host asks for,
   since only it can reach its own stack. */
#include "runtime/c/libc.h"
#include "runtime/stop.h"
#include "runtime/team/spin.h"

static uint32_t lock;

static void copy(volatile char *to, const volatile char *from, uint64_t size) {
  uint64_t done = 0;
  if (((uintptr_t)to | (uintptr_t)from) % sizeof(uint64_t) == 0)
    for (; done + sizeof(uint64_t) <= size; done += sizeof(uint64_t))
      *(volatile uint64_t *)(to + done) =
          *(const volatile uint64_t *)(from + done);
  for (; done < size; done++)
    to[done] = from[done];
}

/* Only these fences order memory for the host too. */
static uint32_t await_request(volatile struct heddle_mailbox *mailbox) {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  mailbox->request = HEDDLE_HOSTS_TURN;
  for (struct spin spin = {0}; mailbox->request == HEDDLE_HOSTS_TURN;)
    spin_once(&spin);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  return mailbox->request;
}

OUT_OF_LINE void heddle_run_on_host(void *region, uint64_t count,
                                    void *addresses, void *sizes, void *kinds) {
  volatile struct heddle_mailbox *mailbox = heddle_device.mailbox;
  heddle_lock(&lock);
  mailbox->region = region;
  mailbox->count = count;
  mailbox->addresses = addresses;
  mailbox->sizes = sizes;
  mailbox->kinds = kinds;
  for (uint32_t request; (request = await_request(mailbox)) != HEDDLE_IDLE;)
    if (request == HEDDLE_SEND)
      copy(mailbox->bytes, mailbox->place, mailbox->size);
    else
      copy(mailbox->place, mailbox->bytes, mailbox->size);
  heddle_unlock(&lock);
}
