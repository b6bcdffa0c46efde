//! DevTools as commands.

mod console;
mod cookies;
mod credentials;
mod css;
mod devices;
mod diff;
mod emulation;
mod film;
mod highlight;
mod network;
mod pdf;
mod pixels;
mod react;
mod record;
pub mod report;
mod requests;
mod set;
mod state;
mod storage;
mod trace;
mod vitals;

use crate::registry::{Entry, entry};

pub fn seeing() -> Vec<Entry> {
    vec![entry::<pdf::Pdf>()]
}

pub fn entries() -> Vec<Entry> {
    vec![
        entry::<console::Console>(),
        entry::<console::Errors>(),
        entry::<requests::NetworkRequests>(),
        entry::<requests::NetworkRequest>(),
        entry::<network::NetworkRoute>(),
        entry::<network::NetworkUnroute>(),
        entry::<network::HarStart>(),
        entry::<network::HarStop>(),
        entry::<cookies::Cookies>(),
        entry::<cookies::CookiesSet>(),
        entry::<cookies::CookiesClear>(),
        entry::<storage::local::Get>(),
        entry::<storage::local::Set>(),
        entry::<storage::local::Clear>(),
        entry::<storage::session::Get>(),
        entry::<storage::session::Set>(),
        entry::<storage::session::Clear>(),
        entry::<state::StateSave>(),
        entry::<state::StateLoad>(),
        entry::<css::Css>(),
        entry::<highlight::Highlight>(),
        entry::<react::ReactTree>(),
        entry::<react::ReactInspect>(),
        entry::<vitals::Vitals>(),
        entry::<set::SetViewport>(),
        entry::<set::SetDevice>(),
        entry::<set::SetGeo>(),
        entry::<set::SetOffline>(),
        entry::<set::SetHeaders>(),
        entry::<credentials::SetCredentials>(),
        entry::<set::SetMedia>(),
        entry::<set::SetThrottle>(),
        entry::<set::SetReset>(),
        entry::<trace::TraceStart>(),
        entry::<trace::TraceStop>(),
        entry::<record::RecordStart>(),
        entry::<record::RecordStop>(),
        entry::<diff::DiffScreenshot>(),
    ]
}
