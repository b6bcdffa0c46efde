//! Page facts in; roles, names, refs and text out.
