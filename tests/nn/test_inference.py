"""The network that annotates agrees with the one that learns."""

from dataclasses import replace

import numba
import numpy as np
import pytest
from llvmlite import binding, ir
from numba.core.registry import cpu_target

from bluejay.data.arrays import offsets_of
from bluejay.engine.arcs import Arcs
from bluejay.engine.kernels import quantized
from bluejay.nn.examples import Examples
from bluejay.nn.inference import FrozenNetwork, Scores
from bluejay.nn.network import Network, Pass

pytestmark = pytest.mark.quick


def tuned_problem(units):
    random, lengths = np.random.default_rng(1), [3, 1, 30, *range(2, 20)]
    network = Network.random(6, units, random).extended(6, 5, np.array([0, 0, 3]), np.array([1, 2]))
    for table in network.weights.values():
        table[:] = random.normal(0, 0.7 / units**0.5, table.shape)
    arcs, words = Arcs(offsets_of(lengths)), sum(lengths)
    inputs, tags, relations = (random.normal(size=(words, n)).astype("f4") for n in (6, 3, 37))
    features, heads = random.integers(6, size=(words, 3)), random.normal(size=arcs.rows[-1])
    examples = Examples(arcs.offsets, inputs, tags, features, relation_bias=relations)
    return network, replace(examples, head_bias=heads.astype("f4"))


@pytest.mark.parametrize("units", [5, 40])
def test_scores_in_bytes_are_close_to_those_in_floats(units):
    network, batch = tuned_problem(units)
    exact, rounded = Pass(network, batch), Scores(FrozenNetwork.of(network), batch)
    real = np.arange(31) <= batch.lengths.repeat(batch.lengths)[:, None]
    heads = np.random.default_rng(0).integers(batch.lengths.repeat(batch.lengths) + 1)
    np.testing.assert_allclose(rounded.tags, exact.tag_scores, atol=0.03)
    np.testing.assert_allclose(rounded.heads(), exact.head_scores()[real], atol=0.08)
    np.testing.assert_allclose(rounded.relations(heads), exact.relation_scores(heads), atol=0.06)


def test_inputs_that_are_summed_by_word_give_the_same_scores():
    network, batch = tuned_problem(8)
    frozen, columns = FrozenNetwork.of(network), np.array([False, True, True, False, True])
    by_word = frozen.for_words(columns, batch.inputs[::-1, [1, 2, 4]], batch.features[::-1])
    words = np.arange(len(batch.inputs))[::-1, None]
    rest = replace(batch, inputs=batch.inputs[:, [0, 3, 5]], features=words)
    np.testing.assert_allclose(Scores(by_word, rest).tags, Scores(frozen, batch).tags, atol=1e-3)


HOST = cpu_target.target_context.codegen().magic_tuple()[2]


@pytest.mark.parametrize("features", [HOST, "+avx2", ""], ids=["this processor", "AVX2", "plain"])
def test_products_of_whole_numbers_are_exact_even_at_the_extremes(features, monkeypatch):
    if features not in HOST:
        pytest.skip("this processor lacks the instructions")
    chosen, random = quantized.instruction("", features), np.random.default_rng(0)
    monkeypatch.setattr(quantized, "instruction", lambda *_: chosen)
    monkeypatch.setattr(quantized, "multiply", numba.njit(quantized.multiply.py_func))
    product = numba.njit(quantized.product.py_func)
    for rows, inputs, columns in (1, 1, 1), (7, 9, 65), (37, 384, 130):
        left = random.integers(-63, 64, (rows, inputs)).astype("f4")
        right = random.integers(-127, 128, (inputs, columns)).astype("f4")
        left[0], left[:, 0], right[0], right[:, 0] = 63, -63, -127, -127
        found = product(left, quantized.ByteMatrix.of(right, np.ones(columns, "f4")))
        np.testing.assert_allclose(found[:, :columns], left @ right + 1, rtol=3e-7, atol=1e-6)


def test_the_instruction_for_arm_compiles():
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    add_products, lanes, _ = quantized.instruction("neoverse-n1", "+neon,+dotprod")
    sums, factors = ir.VectorType(ir.IntType(32), lanes), ir.VectorType(ir.IntType(8), 4 * lanes)
    function = ir.Function(ir.Module(), ir.FunctionType(sums, [sums, factors, factors]), "add")
    builder = ir.IRBuilder(function.append_basic_block())
    builder.ret(add_products(builder, *function.args))
    machine = binding.Target.from_triple("aarch64-linux-gnu").create_target_machine("neoverse-n1")
    assert "sdot\tv0.4s, v1.16b, v2.16b" in machine.emit_assembly(
        binding.parse_assembly(str(function.module))
    )


def test_a_sentences_states_do_not_depend_on_its_batch():
    network, batch = tuned_problem(40)
    frozen = FrozenNetwork.of(network)
    alone = [Scores(frozen, batch.take(np.array([at]))).states for at in range(len(batch))]
    assert np.array_equal(np.concatenate(alone), Scores(frozen, batch).states)
