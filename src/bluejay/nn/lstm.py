"""A bidirectional LSTM layer over sentences of any lengths, with no padding."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bluejay.data.arrays import Floats, Ints, offsets_of
from bluejay.engine.kernels.neural import lstm_step, lstm_step_gradient


@dataclass(frozen=True, eq=False)
class Schedule:
    """The words as rows in order of time: every first word, every second one, and so on.

    The longest sentence comes first in each step. The first rows are the zero state.
    """

    words: Ints
    """[direction, row after the zero state]"""
    starts: list[int]
    """The first row of the zero state and of each step, and the end of the last."""
    previous: Ints
    """The row of the step before, for each row after the zero state."""

    @classmethod
    def of(cls, offsets: Ints) -> "Schedule":
        lengths = np.diff(offsets)
        order = np.argsort(-lengths, kind="stable")
        step, rank = np.nonzero(np.arange(lengths.max())[:, None] < lengths[order])
        starts = offsets_of([len(order), *np.bincount(step)])
        words = np.array([offsets[order[rank]] + step, offsets[order[rank] + 1] - 1 - step])
        return cls(words, starts.tolist(), starts[step] + rank)

    @property
    def steps(self) -> list[tuple[int, int, int]]:
        """Where the step before starts, where this one starts, and its number of rows."""
        triples = zip(self.starts, self.starts[1:], self.starts[2:], strict=False)
        return [(before, start, end - start) for before, start, end in triples]


class Weights(NamedTuple):
    input: Floats
    """[direction, input, gate]"""
    recurrent: Floats
    bias: Floats


class LstmPass:
    """The outputs for some inputs, and what their gradient needs."""

    def __init__(self, weights: Weights, inputs: Floats, schedule: Schedule) -> None:
        self.weights, self.schedule, self.inputs = weights, schedule, inputs[schedule.words]
        first, rows, units = schedule.starts[1], schedule.starts[-1], weights.recurrent.shape[1]
        self.gates = np.empty((2, rows, 4 * units), inputs.dtype)
        np.matmul(self.inputs, weights.input, out=self.gates[:, first:])
        self.gates[:, first:] += weights.bias[:, None]
        self.cells, self.hidden = np.zeros((2, 2, rows, units), inputs.dtype)
        for before, start, count in schedule.steps:
            recurrent = self.hidden[:, before : before + count] @ weights.recurrent
            lstm_step(self.gates, recurrent, self.cells, self.hidden, start, before)
        self.outputs = np.empty((len(inputs), 2 * units), inputs.dtype)
        self.outputs[schedule.words[0], :units] = self.hidden[0, first:]
        self.outputs[schedule.words[1], units:] = self.hidden[1, first:]

    def gradient(self, by_output: Floats) -> tuple[Weights, Floats]:
        """Of the weights and of the inputs. It overwrites the gates, so it works once."""
        schedule, (forward, backward) = self.schedule, self.schedule.words
        first, units = schedule.starts[1], self.cells.shape[2]
        by_hidden = np.zeros_like(self.hidden)
        by_cell = np.zeros_like(self.cells[:, :first], order="C")
        by_hidden[0, first:] = by_output[forward, :units]
        by_hidden[1, first:] = by_output[backward, units:]
        transposed = self.weights.recurrent.swapaxes(1, 2)
        for before, start, count in reversed(schedule.steps):
            lstm_step_gradient(self.gates, self.cells, by_hidden, by_cell, start, before, count)
            by_hidden[:, before : before + count] += (
                self.gates[:, start : start + count] @ transposed
            )
        by_gate = self.gates[:, first:]
        by_row = by_gate @ self.weights.input.swapaxes(1, 2)
        by_input = np.empty_like(self.inputs[0])
        by_input[forward] = by_row[0]
        by_input[backward] += by_row[1]
        earlier = self.hidden[:, schedule.previous].swapaxes(1, 2)
        by_weight = self.inputs.swapaxes(1, 2) @ by_gate, earlier @ by_gate, by_gate.sum(axis=1)
        return Weights(*by_weight), by_input
