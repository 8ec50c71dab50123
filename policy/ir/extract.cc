#include "policy/ir/extract.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

static GlobalValue *declare(Module *to, const extracted &each) {
  if (Function *function = dyn_cast<Function>(unwrap(each.global))) {
    Function *copy =
        Function::Create(function->getFunctionType(), function->getLinkage(),
                         function->getAddressSpace(), each.name, to);
    copy->copyAttributesFrom(function);
    return copy;
  }
  GlobalVariable *variable = unwrap<GlobalVariable>(each.global);
  GlobalVariable *copy = new GlobalVariable(
      *to, variable->getValueType(), variable->isConstant(),
      variable->getLinkage(), nullptr, each.name, nullptr,
      variable->getThreadLocalMode(), variable->getAddressSpace());
  copy->copyAttributesFrom(variable);
  return copy;
}

static void define_function(Function *function, ValueToValueMapTy &copies) {
  Function *copy = cast<Function>(copies[function]);
  for (Argument &argument : function->args()) {
    copy->getArg(argument.getArgNo())->setName(argument.getName());
    copies[&argument] = copy->getArg(argument.getArgNo());
  }
  /* Some are named after inlined functions. Renaming the copy's would still
     show in the order of its symbol table. */
  for (BasicBlock &block : *function)
    block.setName("");
  SmallVector<ReturnInst *> returns;
  CloneFunctionInto(copy, function, copies,
                    CloneFunctionChangeType::DifferentModule, returns);
}

static void define_variable(GlobalVariable *variable, bool is_hollow,
                            ValueToValueMapTy &copies) {
  GlobalVariable *copy = cast<GlobalVariable>(copies[variable]);
  if (!is_hollow)
    copy->setInitializer(MapValue(variable->getInitializer(), copies));
  else if (!variable->isConstant())
    copy->setInitializer(Constant::getNullValue(variable->getValueType()));
}

LLVMModuleRef extract_module(LLVMModuleRef module, const extracted *globals,
                             size_t count) {
  Module *from = unwrap(module), *to = new Module("part", from->getContext());
  to->setTargetTriple(from->getTargetTriple());
  to->setDataLayout(from->getDataLayout());
  if (NamedMDNode *flags = from->getModuleFlagsMetadata())
    for (MDNode *flag : flags->operands())
      to->addModuleFlag(flag);
  ArrayRef<extracted> all(globals, count);
  ValueToValueMapTy copies;
  for (const extracted &each : all)
    copies[unwrap(each.global)] = declare(to, each);
  /* Functions come first, since a variable may hold the address of a block. */
  for (const extracted &each : all)
    if (LLVMIsAFunction(each.global) && !LLVMIsDeclaration(each.global))
      define_function(unwrap<Function>(each.global), copies);
  for (const extracted &each : all)
    if (!LLVMIsAFunction(each.global) && !LLVMIsDeclaration(each.global))
      define_variable(unwrap<GlobalVariable>(each.global), each.is_hollow,
                      copies);
  return wrap(to);
}
