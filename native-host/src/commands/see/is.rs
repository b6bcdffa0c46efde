//! `is`: whether an element is in a state. Either answer is a success.

use super::get::property_command;

property_command! {
    /// Print whether an element takes up room and is not hidden. False if nothing matches.
    IsVisible, "is visible", Visible, Visible { visible: bool }
}

property_command! {
    /// Print whether an element is enabled.
    IsEnabled, "is enabled", Enabled, Enabled { enabled: bool }
}

property_command! {
    /// Print whether a checkbox, radio button, switch or toggle is on.
    IsChecked, "is checked", Checked, Checked { checked: bool }
}
