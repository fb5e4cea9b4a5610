//! The events that the driver uses, with only the fields that it uses. They are decoded by hand, since browsers send
//! values that the generated types reject.

use super::connection::RawEvent;
use serde::Deserialize;

/// Declares the parameters of events. A field that the browser leaves out is empty.
macro_rules! parameters {
    ($($name:ident { $($(#[$meta:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(rename_all = "camelCase", default)]
        pub struct $name { $($(#[$meta])* pub $field: $type,)* }
    )*};
}

/// Declares [`Event`], with a variant for each method.
macro_rules! events {
    ($($method:literal => $variant:ident($parameters:ty),)*) => {
        pub enum Event { $($variant($parameters),)* }

        impl Event {
            /// `None` for an event that is not used, which costs no parsing.
            pub fn decode(raw: &RawEvent) -> Option<Self> {
                match raw.method.as_str() {
                    $($method => serde_json::from_str(raw.params.get()).ok().map(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

events! {
    "Target.attachedToTarget" => Attached(Attachment),
    "Target.detachedFromTarget" => Detached(Attachment),
    "Inspector.targetCrashed" => Crashed(Nothing),
    "Fetch.requestPaused" => DocumentPaused(Paused),
    "Fetch.authRequired" => LoginAsked(Challenged),
    "Runtime.executionContextCreated" => ContextCreated(NewContext),
    "Runtime.executionContextDestroyed" => ContextDestroyed(GoneContext),
    "Runtime.executionContextsCleared" => ContextsCleared(Nothing),
    "Runtime.bindingCalled" => BindingCalled(BindingCall),
    "Page.frameAttached" => FrameAttached(FrameChange),
    "Page.frameDetached" => FrameDetached(FrameChange),
    "Page.frameRequestedNavigation" => NavigationRequested(FrameChange),
    "Page.frameStartedNavigating" => NavigationStarted(FrameChange),
    "Page.frameStartedLoading" => LoadingStarted(FrameChange),
    "Page.frameNavigated" => Navigated(Commit),
    "Page.navigatedWithinDocument" => NavigatedWithinDocument(FrameChange),
    "Page.lifecycleEvent" => Lifecycle(Milestone),
    "Page.frameStoppedLoading" => LoadingStopped(FrameChange),
    "Page.javascriptDialogOpening" => DialogOpened(NewDialog),
    "Page.javascriptDialogClosed" => DialogClosed(ClosedDialog),
    "Page.fileChooserOpened" => ChooserOpened(NewChooser),
    "Network.requestWillBeSent" => RequestSent(RequestStart),
    "Network.requestWillBeSentExtraInfo" => RequestLeaving(OnTheWire),
    "Network.responseReceivedExtraInfo" => AnswerArrived(OnTheWire),
    "Network.responseReceived" => RequestAnswered(RequestAnswer),
    "Network.loadingFinished" => RequestFinished(RequestEnd),
    "Network.loadingFailed" => RequestFailed(RequestEnd),
    "Browser.downloadWillBegin" => DownloadBegan(NewDownload),
    "Browser.downloadProgress" => DownloadProgressed(DownloadProgress),
}

parameters! {
    Nothing {}

    Attachment { session_id: String, target_info: TargetInfo }
    TargetInfo {
        target_id: String,
        r#type: String,
        url: String,
        title: String,
        browser_context_id: String,
        opener_id: Option<String>,
    }

    NewContext { context: Context }
    Context { id: i64, unique_id: String, name: String, origin: String, aux_data: ContextData }
    ContextData { frame_id: String, is_default: bool }
    GoneContext { execution_context_unique_id: String }
    BindingCall { name: String, payload: String, execution_context_id: i64 }

    FrameChange {
        frame_id: String,
        parent_frame_id: String,
        url: String,
        reason: String,
        disposition: String,
        navigation_type: String,
    }
    Milestone { frame_id: String, name: String }
    Commit { frame: FrameInfo }
    FrameInfo {
        id: String,
        parent_id: Option<String>,
        name: String,
        url: String,
        url_fragment: String,
        /// Set on an error page: what was asked for.
        unreachable_url: Option<String>,
    }

    NewDialog { r#type: String, message: String, default_prompt: String }
    ClosedDialog { result: bool, user_input: String }
    NewChooser { frame_id: String, backend_node_id: i64, mode: String }

    RequestStart {
        request_id: String,
        frame_id: String,
        r#type: String,
        request: RequestInfo,
        redirect_response: Option<ResponseInfo>,
        /// One moment, in seconds on the browser's clock and since 1970.
        timestamp: f64,
        wall_time: f64,
    }
    Paused {
        request_id: String,
        frame_id: String,
        request: RequestInfo,
        /// One of these two is set once the server has answered, or has failed to.
        response_status_code: Option<u16>,
        response_error_reason: Option<String>,
        response_headers: Vec<Header>,
    }
    Header { name: String, value: String }
    Challenged { request_id: String, frame_id: String, request: RequestInfo, auth_challenge: Challenge }
    Challenge { origin: String, realm: String }
    RequestInfo { method: String, url: String }
    RequestAnswer { request_id: String, frame_id: String, r#type: String, response: Option<ResponseInfo> }
    ResponseInfo { status: u16, url: String, protocol: String, timing: Option<Timing>, headers: ResponseHeaders }
    ResponseHeaders {
        #[serde(rename = "x-total-count", alias = "X-Total-Count")]
        total_count: String,
        #[serde(rename = "content-disposition", alias = "Content-Disposition", alias = "Content-disposition")]
        disposition: String,
    }
    Timing {
        /// In seconds on the browser's clock.
        request_time: f64,
        /// In milliseconds after that.
        send_start: f64,
    }
    OnTheWire { request_id: String, connect_timing: Timing, headers: ResponseHeaders }
    RequestEnd { request_id: String, error_text: String, canceled: bool }

    NewDownload { guid: String, frame_id: String, suggested_filename: String }
    DownloadProgress { guid: String, state: String, total_bytes: f64, received_bytes: f64 }
}

impl RequestStart {
    /// Whether it is for a page or a form, or is a script's own, as against a picture, a script or a beacon.
    pub fn is_work(&self) -> bool {
        matches!(self.r#type.as_str(), "Document" | "XHR" | "Fetch")
    }
}
