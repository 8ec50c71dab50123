#include "policy/sequential/cycles.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopIterator.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

static Value *build_last(ScalarEvolution &evolution, Loop *loop) {
  BasicBlock *before = loop->getLoopPreheader();
  if (!before || !loop->getLoopLatch() ||
      loop->getExitingBlock() != loop->getLoopLatch())
    return nullptr;
  const SCEV *last = evolution.getBackedgeTakenCount(loop);
  SCEVExpander expander(evolution, "last", false);
  if (isa<SCEVCouldNotCompute>(last) ||
      !expander.isSafeToExpandAt(last, before->getTerminator()))
    return nullptr;
  return expander.expandCodeFor(last, nullptr, before->getTerminator());
}

void visit_cycles(LLVMValueRef function, bool counts,
                  void (*visit)(void *context, const struct cycle *cycle),
                  void *context) {
  Function &code = *unwrap<Function>(function);
  DominatorTree dominators(code);
  LoopInfo loops(dominators);
  TargetLibraryInfoImpl functions(code.getParent()->getTargetTriple());
  TargetLibraryInfo library(functions);
  AssumptionCache assumptions(code);
  ScalarEvolution evolution(code, library, assumptions, dominators, loops);
  for (Loop *loop : loops.getLoopsInPreorder()) {
    LoopBlocksRPO order(loop);
    order.perform(&loops);
    SmallVector<LLVMBasicBlockRef> blocks;
    for (BasicBlock *block : order)
      blocks.push_back(wrap(block));
    struct cycle cycle = {wrap(loop->getHeader()),
                          wrap(loop->getLoopLatch()),
                          blocks.data(),
                          blocks.size(),
                          evolution.getSmallConstantTripCount(loop),
                          counts ? wrap(build_last(evolution, loop)) : nullptr};
    visit(context, &cycle);
  }
}
