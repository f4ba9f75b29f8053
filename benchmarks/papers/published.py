"""The papers' own figures, for the same rows as our tables. A pair is unsupervised/oracle."""

INDUCTION = {
    "EM": "50.9/34.2",
    "stepwise EM": "57.7/41.1",
    "Brown": "57.6/45.5",
    "exchange": "58.4/45.8",
    "PR": "60.9/50.1",
    "shuffle": "51.3/39.7",
    "trans1": "61.8/47.2",
    "trans1 + match, by objective": "62.7/47.8",
    "trans1 + match, by likelihood": "63.1/47.6",
    "trans1 + match-lm, by objective": "62.2/47.5",
    "trans1 + match-lm, by likelihood": "62.8/49.9",
    "trans1 + universal, by objective": "61.7/51.3",
    "headline, naive": "60.6/51.4",
    "headline": "64.3/51.7",
}
"""Gimpel & Bansal (2014): M-1/1-1, as the mean of five languages."""

PENN_TAGS = {
    "supervised CRF": "100.0 99.8 99.8 99.5",
    "supervised HMM": "99.3 98.5 97.9 97.2",
    "length": "74.9/77.4 78.7/81.5 78.3/81.3 78.9/79.3",
    "del-or-trans1": "70.8/70.8 78.6/78.6 78.3/79.1 75.2/78.8",
    "trans1": "72.7/72.7 77.2/77.2 78.1/79.4 74.7/79.0",
    "EM": "49.5/52.9 55.5/58.0 59.4/60.9 60.9/62.1",
    "del1": "55.4/55.6 58.6/60.3 59.9/60.2 59.9/60.4",
    "del1-subsequence": "53.0/53.3 55.0/56.7 55.3/55.4 57.3/58.7",
    "chance": "35.2 35.1 35.1 35.1",
}
"""Smith & Eisner (2005): at 12, 24, 48 and 96 thousand words."""

COARSE_TAGS = {
    "EM": "78.0/84.4 77.2/80.5 70.1/70.9 66.5/66.5",
    "del-or-trans1": "78.3/90.1 72.3/84.8 69.5/81.3 65.0/77.2",
    "del-or-trans1 + spelling": "80.9/91.1 80.2/90.8 79.5/90.3 78.3/89.8",
    "trans1": "90.4/90.4 80.8/82.9 77.0/78.6 71.7/73.4",
    "trans1 + spelling": "88.7/90.9 88.1/90.1 78.7/90.1 78.4/89.5",
    "length": "87.8/90.4 68.1/78.3 65.3/75.2 62.8/72.3",
    "length + spelling": "87.1/91.9 76.9/83.2 73.3/73.8 73.2/73.6",
    "chance": "69.5 60.5 56.6 51.0",
}
"""The same, with the whole dictionary and its three dilutions."""

PARSING = {
    "directed": {
        "attach left": "20.6",
        "attach right": "40.8",
        "EM": "37.0/47.0",
        "del1": "27.5/34.2",
        "trans1": "26.2/41.9",
        "del-or-trans1": "39.3/55.4",
        "length": "34.1/43.3",
        "dynasearch": "35.1/43.5",
    },
    "undirected": {
        "EM": "59.4/63.6",
        "del1": "43.8/45.8",
        "trans1": "58.8/60.8",
        "del-or-trans1": "63.8/66.5",
        "length": "58.2/61.4",
        "dynasearch": "59.9/61.6",
    },
}
"""Smith & Eisner (2006): the mean of six languages."""
