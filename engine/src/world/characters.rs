//! Adding, steering and reading characters.
