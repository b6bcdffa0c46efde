//! Inputs with which `cargo xtask fuzz` once broke the core. Its checks run on each.

#[path = "../../fuzz/src/pages.rs"]
mod pages;

#[test]
fn an_option_may_be_labelled_by_its_own_list() {
    pages::check("E2select;E1025option;A.labelledby=1;Ta;C;C");
}
