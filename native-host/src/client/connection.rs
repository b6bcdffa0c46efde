//! One stream to a host, shared by any number of requests at once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use serde::Serialize;
use serde_json::json;
use tokio::io::BufReader;
use tokio::sync::mpsc::{self, UnboundedSender};
use tokio::time::Instant;

use crate::error::{Code, Error, Result};
use crate::framing::{FrameError, MAX_FRAME, read_frame, write_frame};
use crate::protocol::{Reply, Request, Scope};
use crate::transport::{Reader, Writer};

/// The extension keeps the deadlines. Pings tell a long wait from a browser that froze.
const PING_EVERY: Duration = Duration::from_secs(2);
const MAX_SILENCE: Duration = Duration::from_secs(20);
/// Unread replies to one request, before the stream is left to back up.
const QUEUED_REPLIES: usize = 64;

struct State {
    next_id: u64,
    waiting: HashMap<u64, mpsc::Sender<Result<Reply>>>,
    last_heard: Instant,
    closed: Option<Error>,
}

#[derive(Clone)]
pub struct Connection {
    outgoing: UnboundedSender<Vec<u8>>,
    state: Arc<Mutex<State>>,
}

impl Connection {
    pub fn over(reader: Reader, mut writer: Writer) -> Self {
        let state = State { next_id: 1, waiting: HashMap::new(), last_heard: Instant::now(), closed: None };
        let state = Arc::new(Mutex::new(state));
        let (outgoing, mut queued) = mpsc::unbounded_channel::<Vec<u8>>();
        tokio::spawn(async move {
            while let Some(frame) = queued.recv().await {
                if write_frame(&mut writer, &frame).await.is_err() {
                    return;
                }
            }
        });
        tokio::spawn(read_replies(reader, Arc::downgrade(&state)));
        Self { outgoing, state }
    }

    pub fn is_open(&self) -> bool {
        self.state.lock().unwrap().closed.is_none()
    }

    /// Sends at once, so that requests reach the extension in the order of these calls.
    pub fn request(&self, op: &str, params: &impl Serialize, scope: &Scope) -> Result<Replies> {
        let mut state = self.state.lock().unwrap();
        if let Some(error) = &state.closed {
            return Err(error.clone());
        }
        let id = state.next_id;
        let frame = serde_json::to_vec(&Request { id, op, params, scope }).map_err(Error::internal)?;
        if frame.len() > MAX_FRAME {
            return Err(Error::new(Code::TooLarge, format!("Not sent: {}.", FrameError::TooLarge(frame.len()))));
        }
        let (sender, receiver) = mpsc::channel(QUEUED_REPLIES);
        state.next_id += 1;
        state.waiting.insert(id, sender);
        state.last_heard = Instant::now();
        let _ = self.outgoing.send(frame);
        Ok(Replies { id, receiver, connection: self.clone(), finished: false })
    }

    fn signal(&self, message: &serde_json::Value) {
        let _ = self.outgoing.send(message.to_string().into_bytes());
    }
}

/// The replies to one request. Dropping it before `finish` cancels the request.
pub struct Replies {
    id: u64,
    receiver: mpsc::Receiver<Result<Reply>>,
    connection: Connection,
    finished: bool,
}

impl Replies {
    pub async fn next(&mut self) -> Result<Reply> {
        loop {
            let received = tokio::time::timeout(PING_EVERY, self.receiver.recv()).await;
            let state = self.connection.state.lock().unwrap();
            match received {
                Ok(Some(reply)) => return reply,
                Ok(None) => return Err(state.closed.clone().unwrap_or_else(lost)),
                Err(_) if state.last_heard.elapsed() > MAX_SILENCE => {
                    return Err(Error::new(Code::Timeout, "The browser has stopped answering.").hint(
                        "Ask the user to look at it, then check what the page shows before you repeat an action.",
                    ));
                }
                Err(_) => self.connection.signal(&json!({ "ping": true })),
            }
        }
    }

    /// Hands more data to the running op, in the order of these calls.
    pub fn feed(&self, data: &str) -> Result<()> {
        let frame = json!({ "feed": self.id, "data": data }).to_string().into_bytes();
        if frame.len() > MAX_FRAME {
            return Err(Error::new(Code::TooLarge, format!("Not sent: {}.", FrameError::TooLarge(frame.len()))));
        }
        let _ = self.connection.outgoing.send(frame);
        Ok(())
    }

    pub fn finish(mut self) {
        self.finished = true;
    }
}

impl Drop for Replies {
    fn drop(&mut self) {
        self.connection.state.lock().unwrap().waiting.remove(&self.id);
        if !self.finished {
            self.connection.signal(&json!({ "cancel": self.id }));
        }
    }
}

fn lost() -> Error {
    Error::new(Code::Disconnected, "The connection to the browser broke while the command ran.")
        .hint("It comes back by itself. Check what the page shows before you repeat an action.")
}

async fn read_replies(reader: Reader, state: Weak<Mutex<State>>) {
    let mut reader = BufReader::with_capacity(1 << 16, reader);
    let cause = loop {
        let Ok(Some(frame)) = read_frame(&mut reader).await else {
            break lost();
        };
        let (id, reply) = match Reply::parse(&frame) {
            Ok(Reply { id: 0, error: Some(refusal), .. }) => break refusal,
            Ok(reply) => (reply.id, Ok(reply)),
            Err(cause) => {
                #[derive(serde::Deserialize)]
                struct Addressed {
                    id: u64,
                }
                let Ok(Addressed { id }) = serde_json::from_slice(&frame) else {
                    break lost();
                };
                (id, Err(Error::new(Code::TooLarge, format!("The result cannot be read: {cause}."))))
            }
        };
        let Some(state) = state.upgrade() else { return };
        let waiting = {
            let mut state = state.lock().unwrap();
            state.last_heard = Instant::now();
            state.waiting.get(&id).cloned()
        };
        if let Some(waiting) = waiting {
            let _ = waiting.send(reply).await;
        }
    };
    if let Some(state) = state.upgrade() {
        let mut state = state.lock().unwrap();
        state.closed = Some(cause);
        state.waiting.clear();
    }
}
