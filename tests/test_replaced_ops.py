"""A plugin that defines an op with the name of a special function takes that name over."""

import numpy as np
import pytest

import intrinc
from intrinc.api import Op, Rules, f32, uniform
from support import elementwise
from test_plugins import plugin, registry


def defining(name, aliases=()):
    rules = Rules()
    rules.add(name, f32, "triple", 1000, expand=lambda x: 3 * x)
    return plugin(rules, [Op(name, "own", "3x", uniform(1, [f32]), aliases=aliases)])


@pytest.mark.parametrize("name, aliases", [("lgamma", ()), ("sign", ()), ("gammaln", ("lgamma",))])
def test_the_plugins_op_wins(name, aliases):
    own, called = registry(own=defining(name, aliases)), (*aliases, name)[0]
    assert own.problems == []
    assert elementwise(f"{called}(a) + tgamma(a)", "f32", registry=own)(np.float32([4])).tolist() == [18]
    with pytest.raises(intrinc.Error):
        elementwise(f"{called}(a)", "f64", registry=own)


def test_llvm_input_no_longer_takes_the_name_for_the_built_in_op():
    own = registry(own=defining("lgamma"))
    assert [own.symbol(name) for name in ("lgammaf", "lgamma", "__nv_lgammaf")] == [None] * 3
    assert own.symbol("tgammaf").op == "tgamma"


def test_only_one_plugin_may_take_the_name():
    both = registry(first=defining("ndtr"), second=defining("ndtr"))
    assert both.problems == ["plugin `second` failed to load: the op `ndtr` is already defined by plugin `first`"]
