#include "policy/ir/bridge.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

bool link_needed(LLVMModuleRef module, LLVMModuleRef library) {
  return !Linker::linkModules(*unwrap(module),
                              std::unique_ptr<Module>(unwrap(library)),
                              Linker::LinkOnlyNeeded);
}

bool link_all(const LLVMModuleRef *modules, size_t count) {
  Linker linker(*unwrap(modules[0]));
  for (size_t i = 1; i < count; i++)
    if (linker.linkInModule(std::unique_ptr<Module>(unwrap(modules[i]))))
      return false;
  return true;
}

void materialise(LLVMValueRef function) {
  cantFail(unwrap<Function>(function)->materialize());
}

const char *tag_of(LLVMValueRef global, const char *key) {
  Function *function = dyn_cast<Function>(unwrap(global));
  Attribute tag = function ? function->getFnAttribute(key)
                           : unwrap<GlobalVariable>(global)->getAttribute(key);
  if (!tag.isValid())
    return nullptr;
  /* LLVM keeps a NUL after an attribute's text. */
  return tag.getValueAsString().empty() ? "" : tag.getValueAsString().begin();
}

void set_tag(LLVMValueRef global, const char *key, const char *value) {
  if (Function *function = dyn_cast<Function>(unwrap(global)))
    function->addFnAttr(key, value);
  else
    unwrap<GlobalVariable>(global)->addAttribute(key, value);
}

const char *source_name(LLVMValueRef function) {
  DISubprogram *scope = unwrap<Function>(function)->getSubprogram();
  StringRef name = scope ? scope->getName() : unwrap(function)->getName();
  return name.empty() ? "" : name.begin();
}

void inline_call(LLVMValueRef call) {
  InlineFunctionInfo details;
  InlineResult result = InlineFunction(*unwrap<CallBase>(call), details, false,
                                       nullptr, /*InsertLifetime=*/false);
  if (!result.isSuccess())
    report_fatal_error(result.getFailureReason());
}

LLVMValueRef clone_function(LLVMValueRef function) {
  ValueToValueMapTy values;
  Function *clone = CloneFunction(unwrap<Function>(function), values);
  clone->setLinkage(GlobalValue::InternalLinkage);
  return wrap(clone);
}

LLVMValueRef extract_blocks(const LLVMBasicBlockRef *blocks, size_t count) {
  SetVector<BasicBlock *> members, exits;
  for (size_t i = 0; i < count; i++)
    members.insert(unwrap(blocks[i]));
  for (BasicBlock *member : members) {
    if (isa<ReturnInst>(member->getTerminator()))
      return nullptr;
    for (BasicBlock *next : successors(member))
      if (!members.contains(next))
        exits.insert(next);
  }
  CodeExtractor extractor(members.getArrayRef(), nullptr, false, nullptr,
                          nullptr, nullptr, false, /*AllowAlloca=*/true);
  SetVector<Value *> inputs, outputs;
  if (!extractor.isEligible() || exits.size() != 1)
    return nullptr;
  extractor.findInputsOutputs(inputs, outputs, {});
  if (!outputs.empty())
    return nullptr;
  Function *extracted = extractor.extractCodeRegion(
      CodeExtractorAnalysisCache(*members[0]->getParent()));
  return wrap(extracted->user_back());
}

static Function *move_body(Function *old, ArrayRef<Type *> parameters) {
  Function *moved = Function::Create(
      FunctionType::get(old->getReturnType(), parameters, false),
      old->getLinkage(), "", old->getParent());
  moved->copyAttributesFrom(old);
  moved->copyMetadata(old, 0);
  old->clearMetadata();
  moved->takeName(old);
  moved->splice(moved->begin(), old);
  for (Argument &argument : old->args()) {
    Value *value = moved->getArg(argument.getArgNo());
    if (value->getType() != argument.getType())
      value = new AddrSpaceCastInst(
          value, argument.getType(), "",
          moved->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    argument.replaceAllUsesWith(value);
  }
  return moved;
}

LLVMValueRef add_parameters(LLVMValueRef function, LLVMTypeRef *types,
                            unsigned count) {
  Function *old = unwrap<Function>(function);
  SmallVector<Type *> parameters(old->getFunctionType()->params());
  parameters.append(unwrap(types), unwrap(types) + count);
  return wrap(move_body(old, parameters));
}

LLVMValueRef confine_parameters(LLVMValueRef function, unsigned space) {
  Function *old = unwrap<Function>(function);
  SmallVector<Type *> parameters(old->getFunctionType()->params());
  for (Type *&type : parameters)
    if (type->isPointerTy())
      type = PointerType::get(old->getContext(), space);
  return wrap(move_body(old, parameters));
}

LLVMMetadataRef borrow_debug_scope(LLVMValueRef function, LLVMValueRef model) {
  DISubprogram *place = unwrap<Function>(model)->getSubprogram();
  if (!place)
    return nullptr;
  DISubprogram *scope = MDNode::replaceWithDistinct(place->clone());
  unwrap<Function>(function)->setSubprogram(scope);
  return wrap(DILocation::get(scope->getContext(), scope->getLine(), 0, scope));
}

LLVMBasicBlockRef split_before(LLVMValueRef instruction) {
  Instruction *first = unwrap<Instruction>(instruction);
  return wrap(first->getParent()->splitBasicBlock(first));
}

LLVMBasicBlockRef split_edges(const LLVMBasicBlockRef *from, size_t count,
                              LLVMBasicBlockRef to) {
  SmallVector<BasicBlock *> sources;
  for (size_t i = 0; i < count; i++)
    sources.push_back(unwrap(from[i]));
  return wrap(SplitBlockPredecessors(unwrap(to), sources, ""));
}

LLVMValueRef insert_if(LLVMValueRef condition, LLVMValueRef instruction) {
  return wrap(SplitBlockAndInsertIfThen(
      unwrap(condition), unwrap<Instruction>(instruction)->getIterator(),
      false));
}

LLVMValueRef duplicate_if(LLVMValueRef condition, LLVMValueRef instruction) {
  Instruction *original = unwrap<Instruction>(instruction);
  Instruction *if_true, *if_false, *copy = original->clone();
  SplitBlockAndInsertIfThenElse(unwrap(condition), original->getIterator(),
                                &if_true, &if_false);
  copy->insertBefore(if_true->getIterator());
  if (!original->use_empty()) {
    PHINode *result =
        PHINode::Create(original->getType(), 2, "", original->getIterator());
    original->replaceAllUsesWith(result);
    result->addIncoming(copy, if_true->getParent());
    result->addIncoming(original, if_false->getParent());
  }
  original->moveBefore(if_false->getIterator());
  return wrap(copy);
}

void make_plain(LLVMValueRef access) {
  if (AtomicRMWInst *update = dyn_cast<AtomicRMWInst>(unwrap(access)))
    lowerAtomicRMWInst(update);
  else if (LLVMIsAAtomicCmpXchgInst(access))
    lowerAtomicCmpXchgInst(unwrap<AtomicCmpXchgInst>(access));
  else if (LoadInst *load = dyn_cast<LoadInst>(unwrap(access)))
    load->setAtomic(AtomicOrdering::NotAtomic);
  else
    unwrap<StoreInst>(access)->setAtomic(AtomicOrdering::NotAtomic);
}

void move_before(LLVMValueRef instruction, LLVMValueRef position) {
  unwrap<Instruction>(instruction)
      ->moveBefore(unwrap<Instruction>(position)->getIterator());
}

void set_incoming_block(LLVMValueRef phi, unsigned index,
                        LLVMBasicBlockRef block) {
  unwrap<PHINode>(phi)->setIncomingBlock(index, unwrap(block));
}

void unroll(LLVMValueRef back_edge, unsigned count) {
  Instruction *branch = unwrap<Instruction>(back_edge);
  LLVMContext &context = branch->getContext();
  Metadata *times = ConstantAsMetadata::get(
      ConstantInt::get(Type::getInt32Ty(context), count));
  Metadata *hint = MDNode::get(
      context, {MDString::get(context, "llvm.loop.unroll.count"), times});
  MDNode *loop = MDNode::getDistinct(context, {nullptr, hint});
  loop->replaceOperandWith(0, loop);
  branch->setMetadata(LLVMContext::MD_loop, loop);
}

void clear_math_flags(LLVMValueRef instruction, LLVMFastMathFlags flags) {
  LLVMFastMathFlags kept = LLVMGetFastMathFlags(instruction) & ~flags;
  unwrap<Instruction>(instruction)->copyFastMathFlags(FastMathFlags());
  LLVMSetFastMathFlags(instruction, kept);
}

bool dominates(LLVMValueRef first, LLVMValueRef second) {
  Instruction *later = unwrap<Instruction>(second);
  Instruction *earlier = unwrap<Instruction>(first);
  if (earlier->getParent() == later->getParent())
    return earlier->comesBefore(later);
  return DominatorTree(*later->getFunction())
      .dominates(earlier->getParent(), later->getParent());
}

LLVMBasicBlockRef post_dominator(LLVMBasicBlockRef block) {
  PostDominatorTree tree(*unwrap(block)->getParent());
  DomTreeNode *node = tree.getNode(unwrap(block));
  return node && node->getIDom() ? wrap(node->getIDom()->getBlock()) : nullptr;
}

void expand_constant_users(LLVMValueRef global) {
  convertUsersOfConstantsToInstructions(unwrap<Constant>(global));
}

LLVMValueRef underlying_object(LLVMValueRef pointer) {
  return wrap(getUnderlyingObject(unwrap(pointer), 0));
}

bool constant_offset(LLVMValueRef element_pointer, int64_t *offset) {
  GetElementPtrInst *element = unwrap<GetElementPtrInst>(element_pointer);
  APInt bytes(64, 0);
  bool constant =
      element->accumulateConstantOffset(element->getDataLayout(), bytes);
  *offset = bytes.getSExtValue();
  return constant;
}

LLVMValueRef address_in_constant(LLVMValueRef constant, int64_t *offset) {
  Constant *value = unwrap<Constant>(constant), *leaf = value;
  while (isa<ConstantExpr>(leaf))
    leaf = cast<Constant>(leaf->getOperand(0));
  GlobalValue *global = dyn_cast<GlobalValue>(leaf);
  APInt bytes;
  if (!global || !IsConstantOffsetFromGlobal(value, global, bytes,
                                             global->getDataLayout()))
    return nullptr;
  *offset = bytes.getSExtValue();
  return wrap(global);
}

int64_t index_scale(LLVMValueRef element_pointer, unsigned index) {
  GetElementPtrInst *element = unwrap<GetElementPtrInst>(element_pointer);
  gep_type_iterator step = std::next(gep_type_begin(element), index - 1);
  if (step.isStruct())
    return 0;
  return (int64_t)step.getSequentialElementStride(element->getDataLayout())
      .getFixedValue();
}

unsigned signed_bits(LLVMValueRef integer) {
  return ComputeMaxSignificantBits(unwrap(integer), DataLayout());
}

void bound_result(LLVMValueRef call, LLVMValueRef limit) {
  CallBase *bounded = unwrap<CallBase>(call);
  APInt most =
      computeKnownBits(unwrap(limit), bounded->getDataLayout()).getMaxValue();
  if (!most.isZero())
    bounded->addRangeRetAttr(
        ConstantRange(APInt::getZero(most.getBitWidth()), most));
}

unsigned zero_low_bits(LLVMValueRef integer) {
  return computeKnownBits(unwrap(integer), DataLayout())
      .countMinTrailingZeros();
}

bool is_static_alloca(LLVMValueRef alloca) {
  return unwrap<AllocaInst>(alloca)->isStaticAlloca();
}

uint64_t alignment_of_argument(LLVMValueRef call, unsigned index) {
  return unwrap<CallBase>(call)->getParamAlign(index).valueOrOne().value();
}

bool is_speculatable(LLVMValueRef instruction) {
  CallBase *call = dyn_cast<CallBase>(unwrap(instruction));
  return !(call && call->isConvergent()) &&
         isSafeToSpeculativelyExecute(unwrap<Instruction>(instruction));
}

unsigned poison_flags(LLVMValueRef instruction) {
  return unwrap(instruction)->getRawSubclassOptionalData();
}

void speculate(LLVMValueRef instruction, LLVMValueRef position) {
  unwrap<Instruction>(instruction)->dropUBImplyingAttrsAndMetadata();
  move_before(instruction, position);
}

bool may_read(LLVMValueRef instruction) {
  return unwrap<Instruction>(instruction)->mayReadFromMemory();
}

bool may_write(LLVMValueRef instruction) {
  return unwrap<Instruction>(instruction)->mayWriteToMemory();
}

bool writes_only_arguments(LLVMValueRef call) {
  return unwrap<CallBase>(call)
      ->getMemoryEffects()
      .getWithoutLoc(IRMemLocation::ArgMem)
      .onlyReadsMemory();
}

bool only_reads_argument(LLVMValueRef call, unsigned index) {
  return unwrap<CallBase>(call)->onlyReadsMemory(index);
}

bool captures_argument(LLVMValueRef call, unsigned index) {
  return !unwrap<CallBase>(call)->doesNotCapture(index);
}

void set_marker_effects(LLVMValueRef function, bool writes, bool arguments) {
  Function *marker = unwrap<Function>(function);
  MemoryEffects effects = MemoryEffects::inaccessibleMemOnly(
      writes ? ModRefInfo::ModRef : ModRefInfo::Ref);
  if (arguments) {
    effects |= MemoryEffects::argMemOnly();
    for (Argument &argument : marker->args())
      if (argument.getType()->isPointerTy())
        argument.addAttr(Attribute::getWithCaptureInfo(marker->getContext(),
                                                       CaptureInfo::none()));
  }
  marker->setMemoryEffects(effects);
  marker->setWillReturn();
  marker->setDoesNotThrow();
}

void copy_effects(LLVMValueRef declaration, LLVMValueRef definition) {
  Function *to = unwrap<Function>(declaration);
  Function *from = unwrap<Function>(definition);
  if (to->getFunctionType() != from->getFunctionType())
    return;
  to->setMemoryEffects(from->getMemoryEffects());
  for (Attribute::AttrKind kind : {Attribute::WillReturn, Attribute::NoReturn})
    if (from->hasFnAttribute(kind))
      to->addFnAttr(kind);
  for (unsigned i = 0; i < to->arg_size(); i++)
    for (Attribute::AttrKind kind : {Attribute::Captures, Attribute::ReadOnly})
      if (from->hasParamAttribute(i, kind))
        to->addParamAttr(i, from->getParamAttribute(i, kind));
}

void forget_effects(LLVMValueRef function) {
  Function *forgetful = unwrap<Function>(function);
  AttributeMask effects;
  for (Attribute::AttrKind kind :
       {Attribute::Memory, Attribute::NoSync, Attribute::NoFree,
        Attribute::NoRecurse, Attribute::WillReturn, Attribute::MustProgress,
        Attribute::NoAlias, Attribute::Captures, Attribute::ReadOnly,
        Attribute::ReadNone, Attribute::WriteOnly, Attribute::Initializes,
        Attribute::NoUndef, Attribute::NonNull, Attribute::Dereferenceable})
    effects.addAttribute(kind);
  forgetful->removeFnAttrs(effects);
  forgetful->setConvergent();
  for (unsigned i = 0; i < forgetful->arg_size(); i++)
    forgetful->removeParamAttrs(i, effects);
  for (User *user : forgetful->users())
    if (CallInst *call = dyn_cast<CallInst>(user))
      if (call->getCalledOperand() == forgetful) {
        call->setAttributes({});
        call->setTailCallKind(CallInst::TCK_None);
      }
}
