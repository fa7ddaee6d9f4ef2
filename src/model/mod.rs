//! Rules and a board to a model.
