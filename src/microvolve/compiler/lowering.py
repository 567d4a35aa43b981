"""Shortcuts in how the package's own routines become machine code. Together they save about a tenth."""

import operator
from typing import Any

from numba import types
from numba.core import compiler, compiler_machinery, typed_passes, untyped_passes

from microvolve.compiler.aliasing import NamingLower


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.BaseTuple) and all(isinstance(each, types.Integer) for each in index):
        return types.UniTuple(types.uint64, len(index))
    return types.uint64 if isinstance(index, types.Integer) else index


def _never_from_the_end(signature: Any) -> Any:
    container, index, *rest = signature.args
    if not isinstance(container, types.Array):
        return signature
    return signature.replace(args=(container, _unsigned(index), *rest))


class _Lower(NamingLower):
    """A negative index is out of bounds instead of counting from the end, so no look-up tests for one."""

    def lower_getitem(self, result: Any, expression: Any, value: Any, index: Any, signature: Any) -> Any:
        return super().lower_getitem(result, expression, value, index, _never_from_the_end(signature))

    def lower_setitem(self, target: Any, index: Any, value: Any, signature: Any) -> Any:
        return super().lower_setitem(target, index, value, _never_from_the_end(signature))

    def lower_binop(self, result: Any, expression: Any, operation: Any) -> Any:
        """Python's // and % by a constant power of two are a shift and a mask, which LLVM does not see."""
        divisor = getattr(self.typeof(expression.rhs.name), "literal_value", None)
        whole = self.typeof(expression.lhs.name) == result == types.int64 and type(divisor) is int
        if not (whole and divisor and divisor > 0 and divisor.bit_count() == 1):
            return super().lower_binop(result, expression, operation)
        dividend = self.loadvar(expression.lhs.name)
        if operation is operator.floordiv:
            return self.builder.ashr(dividend, dividend.type(divisor.bit_length() - 1))
        if operation is operator.mod:
            return self.builder.and_(dividend, dividend.type(divisor - 1))
        return super().lower_binop(result, expression, operation)


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "microvolve_lowering"
    lowering_class = _Lower


# These serve what our routines do without: inner functions, `with`, array expressions, literal unrolling and reports.
_NEEDLESS_PASSES = (
    untyped_passes.WithLifting,
    untyped_passes.InlineClosureLikes,
    untyped_passes.MakeFunctionToJitFunction,
    untyped_passes.InlineInlinables,
    untyped_passes.RewriteSemanticConstants,
    untyped_passes.DeadBranchPrune,
    untyped_passes.FindLiterallyCalls,
    untyped_passes.LiteralUnroll,
    untyped_passes.LiteralPropagationSubPipelinePass,
    typed_passes.NopythonRewrites,
    typed_passes.NoPythonSupportedFeatureValidation,
    typed_passes.AnnotateTypes,
    typed_passes.DumpParforDiagnostics,
)


class Compiler(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        (pipeline,) = super().define_pipelines()
        if self.state.func_id.func.__module__.startswith("microvolve."):
            pipeline.passes = [
                (_Lowering if step is typed_passes.NativeLowering else step, label)
                for step, label in pipeline.passes
                if step not in _NEEDLESS_PASSES
            ]
            pipeline.finalize()
        return [pipeline]
