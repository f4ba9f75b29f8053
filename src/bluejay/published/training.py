"""The old home of `Training`, until nothing imports it from here."""

from bluejay.published.trained import Training as Training
