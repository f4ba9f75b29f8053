"""Hard word classes under the class-bigram likelihood."""
