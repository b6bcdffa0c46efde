//! DevTools as commands.

mod devices;
mod set;

use crate::registry::{Entry, entry};

pub fn entries() -> Vec<Entry> {
    vec![
        entry::<set::SetViewport>(),
        entry::<set::SetDevice>(),
        entry::<set::SetGeo>(),
        entry::<set::SetOffline>(),
        entry::<set::SetHeaders>(),
        entry::<set::SetMedia>(),
        entry::<set::SetThrottle>(),
        entry::<set::SetReset>(),
    ]
}
