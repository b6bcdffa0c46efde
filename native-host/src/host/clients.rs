//! The host's clients. Each has its own tasks and queue, so that none can stall or harm another.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::json;
use serde_json::value::RawValue;
use tokio::io::BufReader;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};

use crate::error::{Code, Error};
use crate::framing::{FrameError, MAX_FRAME, read_frame, write_frame};
use crate::transport::{Listener, Reader, Writer};

const MAX_CLIENTS: usize = 200;
/// A client that leaves more bytes than this unread is dropped.
const MAX_UNREAD: usize = 2 * MAX_FRAME;

struct Outbox {
    queue: mpsc::UnboundedSender<(String, OwnedSemaphorePermit)>,
    room: Arc<Semaphore>,
    writing: tokio::task::AbortHandle,
}

#[derive(Clone)]
pub struct Clients {
    outboxes: Arc<Mutex<HashMap<u64, Outbox>>>,
    to_chrome: mpsc::Sender<String>,
}

impl Clients {
    pub fn new(to_chrome: mpsc::Sender<String>) -> Self {
        Self { outboxes: Arc::default(), to_chrome }
    }

    pub async fn accept_from(self, listener: Listener) {
        for client in 1.. {
            match listener.accept().await {
                Ok((reader, writer)) => drop(tokio::spawn(self.clone().serve(client, reader, writer))),
                // Out of file descriptors, accepting again at once would spin.
                Err(_) => tokio::time::sleep(Duration::from_millis(10)).await,
            }
        }
    }

    pub fn deliver(&self, client: u64, message: &str) {
        let outboxes = self.outboxes.lock().unwrap();
        let Some(outbox) = outboxes.get(&client) else {
            return;
        };
        match Arc::clone(&outbox.room).try_acquire_many_owned(message.len() as u32) {
            Ok(room) => drop(outbox.queue.send((message.to_owned(), room))),
            Err(_) => outbox.writing.abort(),
        }
    }

    fn refuse(&self, client: u64, code: Code, message: String) {
        self.deliver(client, &json!({ "id": 0, "error": Error::new(code, message) }).to_string());
    }

    async fn serve(self, client: u64, reader: Reader, mut writer: Writer) {
        let (queue, mut queued) = mpsc::unbounded_channel::<(String, _)>();
        let writing = tokio::spawn(async move {
            while let Some((message, _room)) = queued.recv().await {
                if write_frame(&mut writer, message.as_bytes()).await.is_err() {
                    return;
                }
            }
        });
        let outbox = Outbox { queue, room: Arc::new(Semaphore::new(MAX_UNREAD)), writing: writing.abort_handle() };
        let count = {
            let mut outboxes = self.outboxes.lock().unwrap();
            outboxes.insert(client, outbox);
            outboxes.len()
        };
        if count > MAX_CLIENTS {
            self.refuse(client, Code::TooLarge, format!("The host already serves {MAX_CLIENTS} clients."));
        } else {
            tokio::select! {
                () = self.relay_requests(client, reader) => {}
                _ = writing => {}
            }
        }
        self.outboxes.lock().unwrap().remove(&client);
        let _ = self.to_chrome.send(json!({ "client": client, "closed": true }).to_string()).await;
    }

    async fn relay_requests(&self, client: u64, reader: Reader) {
        let mut reader = BufReader::new(reader);
        loop {
            let frame = match read_frame(&mut reader).await {
                Ok(Some(frame)) => frame,
                Err(cause @ FrameError::TooLarge(_)) => {
                    return self.refuse(client, Code::TooLarge, format!("Refused: {cause}."));
                }
                _ => return,
            };
            // Only whole JSON is wrapped, so a client cannot break out of its envelope.
            match serde_json::from_slice::<&RawValue>(&frame) {
                Ok(message) if message.get().starts_with('{') => {
                    let _ = self.to_chrome.send(format!(r#"{{"client":{client},"message":{message}}}"#)).await;
                }
                _ => self.refuse(client, Code::BadUsage, "A message must be a JSON object.".to_owned()),
            }
        }
    }
}
