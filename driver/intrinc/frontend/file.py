"""The top level of a file: types, constants, tables, helpers, externs and kernels."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

from intrinc.errors import Diagnostic, Error, Span, raise_all
from intrinc.frontend import limits, syntax
from intrinc.frontend.context import AlreadyReported, Context, GaveUp, Meaning
from intrinc.frontend.generics import Instance, declare, generics_in, instances_of
from intrinc.frontend.helpers import check_inlining, check_uncalled
from intrinc.frontend.intrinsics import check_shape
from intrinc.frontend.kernels import ReadKernel, read_kernel
from intrinc.frontend.signature import is_constant
from intrinc.frontend.statements import Body
from intrinc.frontend.vectorised import read_vectorised, shared_types
from intrinc.ir.builder import Builder
from intrinc.ir.nodes import Block, Buffer, Function, Statement
from intrinc.ir.types import Number, Type
from intrinc.ir.value import Value
from intrinc.ir.walks import referenced


class FileReader:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.defined: dict[str, Span] = {}
        self._vectorised: set[ast.FunctionDef] = set()

    def span(self, node: ast.stmt | ast.expr | ast.arg) -> Span:
        return syntax.span_of(self.context.source, node)

    def read(self, statements: list[ast.stmt]) -> tuple[ReadKernel, ...]:
        kernels: list[ReadKernel] = []
        with suppress(GaveUp):
            kernels = self._read(statements)
        raise_all(self.context.diagnostics)
        return tuple(kernels)

    def _read(self, statements: list[ast.stmt]) -> list[ReadKernel]:
        statements = self._without_declarations(statements)
        kernels: list[ReadKernel] = []
        definitions: list[ast.FunctionDef] = []
        for statement in statements:
            if isinstance(statement, ast.FunctionDef):
                with self._reporting(statement):
                    definitions += self._function(statement)
        with self._reporting(None):
            check_inlining(self.context, statements)
            for statement in statements:
                if not isinstance(statement, ast.FunctionDef):
                    with self._reporting(statement):
                        self._global(statement)
            for definition in definitions:
                with self._reporting(definition):
                    kernels += self._kernels(definition)
            # Callers usually come later, and checking one checks what it calls.
            for name, helper in reversed(self.context.helpers.items()):
                if name not in self.context.called and self.context.variant.instance is None:
                    with self._reporting(helper):
                        self._settle(partial(check_uncalled, self.context, helper))
        return kernels

    def _without_declarations(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        """Types and sizes are read first, since a function's own declaration may name them."""
        own_names = {statement.name for statement in statements if isinstance(statement, ast.FunctionDef)}
        rest = []
        for statement in statements:
            assigned = syntax.effects(statement).assigned
            self.context.broken_types |= assigned
            with self._reporting(statement):
                declared = declare(self.context, statement, own_names)
                self.context.broken_types -= assigned
                for name in declared:
                    self._define(name, statement)
                if not declared:
                    own_names |= assigned
                    rest.append(statement)
        return rest

    @contextmanager
    def _reporting(self, statement: ast.stmt | None) -> Iterator[None]:
        try:
            try:
                yield
            except RecursionError:
                span = self.span(statement) if statement else None
                raise Error(
                    "limit", "expressions or helpers are nested too deeply", span, "split it with locals"
                ) from None
            except GaveUp:
                if statement and len(self.context.diagnostics) < limits.DIAGNOSTICS:
                    message = f"checking the file reads more than {limits.EXPRESSIONS_READ:,} expressions by here"
                    advice = "declare the types of locals that start as literals, and nest fewer `argmin` or `argmax`"
                    self.context.diagnostics.append(Diagnostic("limit", message, self.span(statement), advice))
                raise
        except (Error, AlreadyReported) as error:
            self.context.report(error)
            if isinstance(statement, ast.FunctionDef) and _is_called(statement):
                self.context.broken_globals.add(statement.name)
            elif statement:
                self.context.broken_globals |= syntax.effects(statement).assigned

    def _settle[T](self, read: Callable[[], T]) -> T:
        """Read until every local that starts as a literal has found its type. Only the last attempt counts."""
        context, reported = self.context, len(self.context.diagnostics)
        while True:
            known, context.builder = dict(context.inferred), Builder(context.ops)
            try:
                with context.builder:
                    result = read()
                if context.inferred == known:
                    return result
            except (Error, AlreadyReported):
                if context.inferred == known:
                    raise
            del context.diagnostics[reported:]

    def _define(self, name: str, node: ast.stmt) -> None:
        if name in self.defined:
            raise Error(
                "duplicate",
                f"`{name}` is already defined, on line {self.defined[name].line}",
                self.span(node),
                "rename one of them",
            )
        self.defined[name] = self.span(node)

    def _function(self, node: ast.FunctionDef) -> list[ast.FunctionDef]:
        """Note a helper or an extern. A kernel is given back, to be read once every global is known."""
        self._define(node.name, node)
        decorators = ["extern" if _symbol(each) else _decorator_name(each) for each in node.decorator_list]
        if node.decorator_list and syntax.intrinsic_decorator(node) is node.decorator_list[-1]:
            check_shape(self.context, node)
            decorators = decorators[:-1] if decorators[:-1] in ([], ["vectorize"]) else decorators
        if decorators not in ([], ["kernel"], ["vectorize"], ["extern"], ["noinline"]):
            self.context.broken_globals.add(node.name)
            advice = (
                "a function is a plain helper, or has `@kernel`, `@vectorize`, `@intrinsic`, `@extern` or `@noinline`"
            )
            raise Error("unsupported", "unknown decorator", self.span(node.decorator_list[-1]), advice)
        arguments = node.args
        names = [param.arg for param in arguments.args]
        if arguments.vararg or arguments.kwarg or arguments.kwonlyargs or arguments.posonlyargs:
            raise Error("unsupported", "parameters cannot have `*` or `/`", self.span(node))
        if arguments.defaults and decorators == ["extern"]:
            raise Error("unsupported", "an extern's parameters cannot have defaults", self.span(node))
        if len(set(names)) < len(names):
            raise Error("duplicate", "two parameters have the same name", self.span(node), "rename one of them")
        if isinstance(node.returns, ast.Constant) and node.returns.value is None:
            node.returns = None
        if decorators == ["kernel"]:
            return [node]
        if decorators == ["vectorize"]:
            # It is a helper too.
            self._vectorised.add(node)
            self.context.helpers[node.name] = node
            return [node]
        if decorators:
            declared = self._scalar_function(node)
            if decorators == ["extern"]:
                self.context.externs[node.name] = self._extern(node, declared)
                return []
        self.context.helpers[node.name] = node
        return []

    def _scalar_function(self, node: ast.FunctionDef) -> Function:
        self.context.broken_globals.add(node.name)
        annotations = [param.annotation for param in node.args.args if param.annotation]
        if node.returns is None or len(annotations) < len(node.args.args):
            advice = f"write it like `def {node.name}(x: f32) -> f32`"
            raise Error(
                "unknown-type", "this function needs the types of its parameters and result", self.span(node), advice
            )
        *types, result = map(Body(self.context).type, [*annotations, node.returns])
        self.context.broken_globals.remove(node.name)
        params = tuple(Value("param", type, name=param.arg) for param, type in zip(node.args.args, types, strict=True))
        return Function(node.name, params, result, span=self.span(node))

    def _extern(self, node: ast.FunctionDef, declared: Function) -> Function:
        self.context.broken_globals.add(node.name)
        symbol, span = _symbol(node.decorator_list[0]) or node.name, self.span(node)
        if any(type.bits < 32 for type in declared.signature):
            advice = "calling conventions disagree on narrower types: pass them as i32, u32 or f32"
            raise Error("unsupported", "an extern takes and returns 32- and 64-bit types only", span, advice)
        if not (symbol.isascii() and symbol.isidentifier()):
            raise Error("unsupported", "an extern's symbol must be a name in ASCII", span, 'write `@extern("symbol")`')
        self.context.broken_globals.remove(node.name)
        return replace(declared, name=symbol)

    def _global(self, node: ast.stmt) -> None:
        match node:
            case ast.Expr(value=ast.Constant(value=str())):
                pass
            case ast.AnnAssign(target=ast.Name(id=name), annotation=ast.Subscript() as type, value=ast.expr() as value):
                self._define(name, node)
                self.context.globals[name] = self._settle(lambda: self._table(name, type, value))
            case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value):
                self._define(name, node)
                self.context.globals[name] = self._constant(value, node.annotation)
            case ast.Assign(targets=[target]) if all(isinstance(item, ast.Name) for item in syntax.elements(target)):
                names, meaning = syntax.elements(target), self._constant(node.value)
                parts = meaning if isinstance(meaning, tuple) else (meaning,)
                if len(parts) != len(names):
                    advice = "for a table, write `T: f32[2] = [1.0, 2.0]`"
                    raise Error(
                        "type-mismatch", f"expected {len(names)} values, found {len(parts)}", self.span(node), advice
                    )
                for item, part in zip(names, parts, strict=True):
                    self._define(ast.unparse(item), node)
                    self.context.globals[ast.unparse(item)] = part
            case ast.Import() | ast.ImportFrom():
                raise Error(
                    "unsupported", "the kernel language has no imports", self.span(node), "intrinsics need none"
                )
            case _:
                advice = "the top level holds constants, tables and functions"
                raise Error("unsupported", "this cannot stand outside a function", self.span(node), advice)

    def _constant(self, node: ast.expr, annotation: ast.expr | None = None) -> Meaning:
        def read() -> Meaning:
            body = Body(self.context)
            return body.typed(node, body.type(annotation)) if annotation else body.expression(node)

        meaning = self._settle(read)
        parts = meaning if isinstance(meaning, tuple) else (meaning,)
        if not all(is_constant(part, self.span(node)) for part in parts):
            raise Error("not-constant", "this is not a constant", self.span(node), "use only literals and intrinsics")
        return meaning

    def _table(self, name: str, annotation: ast.Subscript, items: ast.expr) -> Buffer:
        body = Body(self.context)
        declared = syntax.buffer_annotation(annotation)
        if declared.is_batched:
            raise Error("not-constant", "a table's dimensions are fixed", self.span(annotation), "leave out `...`")
        type, shape = body.type(declared.element), tuple(map(body.integer, declared.dimensions))

        def flatten(node: ast.expr, shape: tuple[Value, ...]) -> list[Number]:
            if not shape:
                number: Number | None = body.typed(node, type).constant
                if number is None:
                    raise Error("not-constant", "a table holds only literals", self.span(node))
                return [number]
            if not isinstance(node, ast.List | ast.Tuple) or not node.elts or len(node.elts) != shape[0].constant:
                raise Error(
                    "index", f"expected a list of {shape[0].constant or 'a fixed number of'} items", self.span(node)
                )
            return [number for item in node.elts for number in flatten(item, shape[1:])]

        return Buffer(name, type, shape, "table", tuple(flatten(items, shape)), self.span(annotation))

    def _kernels(self, node: ast.FunctionDef) -> list[ReadKernel]:
        """Its instances. Only the first that is wrong is reported, since the others are likely to be so too."""
        generics = generics_in(self.context, (param.annotation for param in node.args.args))
        if node in self._vectorised:
            return self._vectorised_kernels(node, generics)
        kernels = []
        for instance in self._asked_for(instances_of(self.context, node, generics)):
            kernels.append(self._instance(node, instance, read_kernel))
        return kernels

    def _vectorised_kernels(self, node: ast.FunctionDef, generics: dict[str, tuple[Type, ...]]) -> list[ReadKernel]:
        """Parameters without annotations share a type, which is each one that the body makes sense for."""
        context = self.context
        context.called.add(node.name)
        shared = shared_types(context, node)
        instances = self._asked_for(instances_of(context, node, generics | shared))
        if not shared:
            return [self._instance(node, instance, read_vectorised) for instance in instances]
        kernels, failures, reported = [], [], len(context.diagnostics)
        for instance in instances:
            with self._reporting(node):
                kernels.append(self._instance(node, instance, read_vectorised))
            failures.append(context.diagnostics[reported:])
            del context.diagnostics[reported:]
        if failures and not kernels:
            context.diagnostics += failures[0]
        return kernels

    def _asked_for(self, instances: list[Instance]) -> list[Instance]:
        return [instance for instance in instances if self.context.variant.instance in (None, instance.name)]

    def _instance(
        self, node: ast.FunctionDef, instance: Instance, read: Callable[[Context, ast.FunctionDef, str], ReadKernel]
    ) -> ReadKernel:
        context, reported = self.context, len(self.context.diagnostics)
        if instance.name != node.name and instance.name in self.defined:
            message = f"an instance of `{node.name}` is called `{instance.name}`, as is something else"
            raise Error("duplicate", message, self.span(node), "rename one of them")
        context.inferred.clear()
        try:
            with context.choosing(instance.types):
                found = self._settle(partial(read, context, node, instance.name))
        except Error as error:
            context.report(error)
        if len(context.diagnostics) > reported:
            context.diagnostics[reported:] = [_in_instance(each, instance) for each in context.diagnostics[reported:]]
            raise AlreadyReported
        self.defined[instance.name] = self.span(node)
        bodies = [found.kernel.body, *(function.body for function in referenced(found.kernel.body).functions)]
        if max(map(_depth, bodies)) > limits.NESTING:
            message = f"loops, reductions and conditions are nested more than {limits.NESTING} deep in `{node.name}`"
            raise Error("limit", message, self.span(node), "use a table or `select` for many cases")
        return found


def _in_instance(diagnostic: Diagnostic, instance: Instance) -> Diagnostic:
    if not instance.types or diagnostic.code not in ("type-mismatch", "literal-range"):
        return diagnostic
    choices = " and ".join(f"{name} is {type}" for name, type in instance.types.items())
    return diagnostic._replace(message=f"{diagnostic.message}, where {choices}")


def _is_called(function: ast.FunctionDef) -> bool:
    return not function.decorator_list or syntax.intrinsic_decorator(function) is not None


def _decorator_name(decorator: ast.expr) -> str | None:
    return decorator.id if isinstance(decorator, ast.Name) else None


def _symbol(decorator: ast.expr) -> str | None:
    match decorator:
        case ast.Call(func=ast.Name(id="extern"), args=[ast.Constant(value=str(symbol))], keywords=[]):
            return symbol
    return None


def _depth(block: Block) -> int:
    inner_blocks = (inner for node in block if isinstance(node, Statement) for inner in node.blocks)
    return max((1 + _depth(inner) for inner in inner_blocks), default=0)
