//! The thread on which QuickJS runs, and the limits that it runs under.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use rquickjs::context::EvalOptions;
use rquickjs::function::IntoArgs;
use rquickjs::{Context, Ctx, Exception, FromJs, Function, Module, Object, Runtime, Value};
use serde::Deserialize;
use tokio::sync::mpsc as async_mpsc;

use super::{catalog, url};
use crate::error::{Code, Error, Result};

/// Long enough for a few handoffs.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(30 * 60);
/// Without `--timeout`, a script that computes this long with no wait is taken for an endless loop.
const DEFAULT_BUSY_LIMIT: Duration = Duration::from_secs(10);
const REPORT_TIME: Duration = Duration::from_secs(1);
const MAX_MEMORY: usize = 256 << 20;
const MAX_STACK: usize = 4 << 20;
const MAX_OUTPUT: usize = 16 << 20;
const QUEUED_MESSAGES: usize = 64;
/// An engine that has ignored this many interrupts will never stop.
const MAX_IGNORED_INTERRUPTS: u32 = 1000;

/// Each after the modules that it imports.
const MODULES: &[&str] = &[
    "errors.js",
    "format.js",
    "bridge.js",
    "timers.js",
    "state.js",
    "commands.js",
    "options.js",
    "url.js",
    "fetch.js",
    "routes.js",
    "replay.js",
    "selectors.js",
    "locator.js",
    "page.js",
    "context.js",
    "main.js",
];
/// The global through which `js/main.js` is driven.
const DRIVER: &str = "__driver";

pub enum Message {
    Print(String),
    Progress(String),
    Ask(String, ReplyTo),
    Ended(Report),
}

#[derive(Clone)]
pub struct ReplyTo(u32, mpsc::Sender<(u32, String)>);

impl ReplyTo {
    pub fn send(&self, reply: &serde_json::Value) {
        let _ = self.1.send((self.0, reply.to_string()));
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Report {
    pub result: serde_json::Value,
    pub text: String,
    pub error: Option<Error>,
    pub line: Option<u32>,
    pub state: Option<super::SaveState>,
}

impl Report {
    pub fn failed(error: Error) -> Self {
        Self { error: Some(error), ..Self::default() }
    }
}

/// What a script is told of its invocation.
pub struct Given {
    pub tab: Option<String>,
    pub args: serde_json::Value,
}

/// Dropping it stops the script.
pub struct Engine {
    pub time_limit: Duration,
    messages: async_mpsc::Receiver<Message>,
    wake: mpsc::Sender<(u32, String)>,
}

impl Engine {
    pub fn start(source: String, timeout: Option<Duration>, given: Given) -> Result<Self> {
        let (outbox, messages) = async_mpsc::channel(QUEUED_MESSAGES);
        let (wake, replies) = mpsc::channel();
        let reply_sender = wake.clone();
        let time_limit = timeout.unwrap_or(DEFAULT_TIME_LIMIT);
        let work = move || {
            let host = Rc::new(Host {
                outbox,
                reply_sender,
                time_limit,
                deadline: Cell::new(Instant::now() + time_limit),
                busy_since: Cell::new(timeout.is_none().then(Instant::now)),
                printed: Cell::new(0),
                stopped: RefCell::new(None),
            });
            if let Err(cause) = execute(&host, &source, given, &replies) {
                host.send(Message::Ended(Report::failed(host.reason_to_stop().unwrap_or(Error::internal(cause)))));
            }
        };
        std::thread::Builder::new()
            .name("script".into())
            .stack_size(4 * MAX_STACK)
            .spawn(work)
            .map_err(Error::internal)?;
        Ok(Self { time_limit, messages, wake })
    }

    pub async fn next(&mut self) -> Message {
        let message = self.messages.recv().await;
        message.unwrap_or_else(|| Message::Ended(Report::failed(Error::internal("the script's engine stopped"))))
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.messages.close();
        let _ = self.wake.send((0, String::new()));
    }
}

pub fn out_of_time(limit: Duration) -> Error {
    Error::new(Code::Timeout, format!("The script did not end within {} ms.", limit.as_millis()))
        .hint("Give it longer with --timeout.")
}

/// The script's thread's end of the channels, and its account of the limits.
struct Host {
    outbox: async_mpsc::Sender<Message>,
    reply_sender: mpsc::Sender<(u32, String)>,
    time_limit: Duration,
    deadline: Cell<Instant>,
    /// When the script last stopped waiting, where that is limited.
    busy_since: Cell<Option<Instant>>,
    printed: Cell<usize>,
    stopped: RefCell<Option<Error>>,
}

impl Host {
    fn send(&self, message: Message) {
        let _ = self.outbox.blocking_send(message);
    }

    fn reason_to_stop(&self) -> Option<Error> {
        let mut stopped = self.stopped.borrow_mut();
        if stopped.is_some() {
            // The first reason stands.
        } else if self.outbox.is_closed() {
            *stopped = Some(Error::new(Code::Cancelled, "The script was cancelled."));
        } else if Instant::now() >= self.deadline.get() {
            *stopped = Some(out_of_time(self.time_limit));
        } else if self.busy_since.get().is_some_and(|since| since.elapsed() > DEFAULT_BUSY_LIMIT) {
            let message = format!("The script computed for {} s without a pause.", DEFAULT_BUSY_LIMIT.as_secs());
            *stopped = Some(Error::new(Code::Timeout, message).hint("If that is meant, give it a --timeout."));
        }
        stopped.clone()
    }

    /// Fails once the script must stop, past any `catch`, so that nothing goes out after that.
    fn check(&self, ctx: &Ctx) -> rquickjs::Result<()> {
        let Some(reason) = self.reason_to_stop() else { return Ok(()) };
        let error = Exception::from_message(ctx.clone(), &reason.message)?.into_value();
        // SAFETY: both are alive, and the call only sets a flag on the error.
        unsafe { rquickjs::qjs::JS_SetUncatchableError(ctx.as_raw().as_ptr(), error.as_raw()) };
        Err(ctx.throw(error))
    }

    fn wait(&self, replies: &mpsc::Receiver<(u32, String)>, at_most: Duration) -> Option<(u32, String)> {
        let left = self.deadline.get().saturating_duration_since(Instant::now());
        let reply = replies.recv_timeout(at_most.min(left)).ok();
        self.busy_since.set(self.busy_since.get().map(|_| Instant::now()));
        reply
    }

    fn print(&self, ctx: &Ctx, text: String) -> rquickjs::Result<()> {
        self.printed.set(self.printed.get() + text.len());
        if self.printed.get() > MAX_OUTPUT {
            let message = format!("The script printed more than {} MiB.", MAX_OUTPUT >> 20);
            self.stopped.borrow_mut().get_or_insert(Error::new(Code::TooLarge, message));
        }
        self.check(ctx)?;
        self.send(Message::Print(text));
        Ok(())
    }

    fn ask(&self, ctx: &Ctx, request: String, reply_to: ReplyTo) -> rquickjs::Result<()> {
        self.check(ctx)?;
        self.send(Message::Ask(request, reply_to));
        Ok(())
    }

    fn ask_and_wait(&self, ctx: &Ctx, request: String) -> rquickjs::Result<String> {
        let (sender, reply) = mpsc::channel();
        self.ask(ctx, request, ReplyTo(0, sender))?;
        let reply = self.wait(&reply, Duration::MAX);
        self.check(ctx)?;
        Ok(reply.unwrap_or_default().1)
    }
}

/// The object that `js/host.d.ts` declares.
fn host_object<'js>(ctx: &Ctx<'js>, host: &Rc<Host>, given: Given) -> rquickjs::Result<Object<'js>> {
    let object = Object::new(ctx.clone())?;
    let (printer, asker, waiter) = (Rc::clone(host), Rc::clone(host), Rc::clone(host));
    let shower = Rc::clone(host);
    let show_progress = move |text| shower.send(Message::Progress(text));
    let print = move |ctx: Ctx, text| printer.print(&ctx, text);
    let ask = move |ctx: Ctx, id, request| asker.ask(&ctx, request, ReplyTo(id, asker.reply_sender.clone()));
    let ask_and_wait = move |ctx: Ctx, request| waiter.ask_and_wait(&ctx, request);
    object.set("print", Function::new(ctx.clone(), print))?;
    object.set("showProgress", Function::new(ctx.clone(), show_progress))?;
    object.set("ask", Function::new(ctx.clone(), ask))?;
    object.set("askAndWait", Function::new(ctx.clone(), ask_and_wait))?;
    object.set("commandNames", Function::new(ctx.clone(), catalog::names))?;
    object.set("parametersOf", Function::new(ctx.clone(), |name: String| catalog::parameters_json(&name)))?;
    object.set("selectorSteps", Function::new(ctx.clone(), selector_steps))?;
    object.set("help", Function::new(ctx.clone(), |topic: String| catalog::help(&topic)))?;
    object.set("parseUrl", Function::new(ctx.clone(), url::parse))?;
    object.set("urlWithPart", Function::new(ctx.clone(), url::with_part))?;
    object.set("parseQuery", Function::new(ctx.clone(), url::parse_query))?;
    object.set("encodeForQuery", Function::new(ctx.clone(), url::encode_for_query))?;
    object.set("args", given.args.to_string())?;
    object.set("tab", given.tab)?;
    object.set("maxMemoryMiB", MAX_MEMORY >> 20)?;
    Ok(object)
}

fn drive<'js, T: FromJs<'js>>(ctx: &Ctx<'js>, name: &str, arguments: impl IntoArgs<'js>) -> rquickjs::Result<T> {
    ctx.globals().get::<_, Object>(DRIVER)?.get::<_, Function>(name)?.call(arguments)
}

fn execute(
    host: &Rc<Host>,
    source: &str,
    given: Given,
    replies: &mpsc::Receiver<(u32, String)>,
) -> rquickjs::Result<()> {
    let runtime = Runtime::new()?;
    let context = Context::full(&runtime)?;
    context.with(|ctx| {
        ctx.globals().set("__host", host_object(&ctx, host, given)?)?;
        MODULES.iter().try_for_each(|name| Module::evaluate(ctx.clone(), *name, catalog::source(name))?.finish())
    })?;
    runtime.set_memory_limit(MAX_MEMORY);
    runtime.set_max_stack_size(MAX_STACK);
    runtime.set_host_promise_rejection_tracker(Some(Box::new(|ctx, promise, reason, is_handled| {
        if drive::<()>(&ctx, "trackRejection", (promise, reason, is_handled)).is_err() {
            ctx.catch();
        }
    })));
    let (watcher, mut ignored) = (Rc::clone(host), 0);
    runtime.set_interrupt_handler(Some(Box::new(move || {
        let must_stop = watcher.reason_to_stop().is_some();
        ignored += u32::from(must_stop);
        // A thread cannot be killed, but it can be kept from burning a core for the rest of a server's life.
        if ignored > MAX_IGNORED_INTERRUPTS {
            loop {
                std::thread::park();
            }
        }
        must_stop
    })));

    let thrown = context.with(|ctx| {
        let ended = event_loop(&ctx, host, source, replies);
        ended.err().map(|_| rquickjs::Persistent::save(&ctx, ctx.catch()))
    });

    // The report needs time and memory of its own, however the script used up its share.
    let stopped = host.stopped.take();
    host.deadline.set(host.deadline.get().max(Instant::now() + REPORT_TIME));
    host.busy_since.set(host.busy_since.get().map(|_| Instant::now()));
    runtime.set_memory_limit(2 * MAX_MEMORY);
    let json: String = context.with(|ctx| {
        if let Some(thrown) = thrown {
            drive::<()>(&ctx, "fail", (thrown.restore(&ctx)?,))?;
        }
        drive(&ctx, "report", (source.lines().count(),))
    })?;
    let mut report = serde_json::from_str(&json).unwrap_or_else(|cause| {
        Report::failed(Error::new(Code::TooLarge, format!("The script's result cannot be read: {cause}.")))
    });
    if report.text.len() > MAX_OUTPUT {
        let error = Error::new(Code::TooLarge, format!("The script returned more than {} MiB.", MAX_OUTPUT >> 20));
        report = Report { state: report.state, ..Report::failed(error) };
    }
    report.error = stopped.or(report.error);
    host.send(Message::Ended(report));
    Ok(())
}

fn event_loop(ctx: &Ctx, host: &Host, source: &str, replies: &mpsc::Receiver<(u32, String)>) -> rquickjs::Result<()> {
    let mut options = EvalOptions::default();
    options.filename = Some("script".to_owned());
    // The script starts on the wrapper's line, so that its line numbers hold.
    let body = source.strip_prefix("#!").map_or_else(|| source.to_owned(), |rest| format!("//{rest}"));
    let main: Value = ctx.eval_with_options(format!("(async () => {{{}\n}})", body.replace('\0', "\\0")), options)?;
    drive::<()>(ctx, "start", (main,))?;
    loop {
        if let Err(failed) = ctx.drain_jobs() {
            return Err(ctx.throw(failed.into_value(ctx)?));
        }
        let Some(idle_ms) = drive::<Option<f64>>(ctx, "idleMs", ())? else { return Ok(()) };
        let reply = host.wait(replies, Duration::try_from_secs_f64(idle_ms / 1000.0).unwrap_or(Duration::MAX));
        if host.reason_to_stop().is_some() {
            return Ok(());
        }
        match reply {
            Some(reply) => drive(ctx, "deliver", reply)?,
            None => drive(ctx, "fireTimer", ())?,
        }
    }
}

/// As JSON: `{"Ok": steps}` or `{"Err": failure}`.
fn selector_steps(selector: String) -> String {
    serde_json::json!(tabwire_core::target::from_playwright(&selector)).to_string()
}
