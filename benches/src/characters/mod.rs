//! Characters beside Rapier's controller.
