//! Error codes, their messages, and the barrier that keeps a panic out of C.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use isostep::Error;

/// What a call came to. Later releases may add codes.
pub type IsostepStatus = i32;

/// It worked.
pub const ISOSTEP_OK: IsostepStatus = 0;
/// A pointer is null.
pub const ISOSTEP_NULL: IsostepStatus = 1;
/// A value is out of range, or does not suit the call.
pub const ISOSTEP_INVALID: IsostepStatus = 2;
/// An id names nothing.
pub const ISOSTEP_UNKNOWN_ID: IsostepStatus = 3;
/// An id is already in use.
pub const ISOSTEP_REPEATED_ID: IsostepStatus = 4;
/// The thread is not in the default floating-point mode.
pub const ISOSTEP_FLOAT_ENVIRONMENT: IsostepStatus = 5;
/// Stored data is cut short, damaged, too new, or lacks its geometry.
pub const ISOSTEP_UNREADABLE: IsostepStatus = 6;
/// A bug in Isostep. If the call could change a world, that world is good only for destroying.
pub const ISOSTEP_INTERNAL: IsostepStatus = 7;

pub struct Failure(pub IsostepStatus, pub String);

pub type Outcome<T = ()> = Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::UnknownBody(_)
            | Error::UnknownShape(_)
            | Error::UnknownJoint(_)
            | Error::UnknownCharacter(_)
            | Error::UnknownAgent(_) => ISOSTEP_UNKNOWN_ID,
            Error::RepeatedId(_) | Error::RepeatedJointId(_) => ISOSTEP_REPEATED_ID,
            Error::FloatEnvironment => ISOSTEP_FLOAT_ENVIRONMENT,
            Error::Unreadable { .. } | Error::MissingGeometry { .. } => ISOSTEP_UNREADABLE,
            _ => ISOSTEP_INVALID,
        };
        Self(status, error.to_string())
    }
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// Why the last call that failed on this thread did so, in UTF-8. It is never null, and lasts until
/// the next call fails on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_last_error() -> *const c_char {
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Runs the body of a call.
pub fn guard(call: impl FnOnce() -> Outcome) -> IsostepStatus {
    let outcome = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| Err(bug(&*panic)));
    let Err(Failure(status, text)) = outcome else { return ISOSTEP_OK };
    let text = CString::new(text.replace('\0', " ")).unwrap_or_default();
    // A call from a thread's last destructors has nowhere to leave it.
    _ = MESSAGE.try_with(|message| message.replace(text));
    status
}

fn bug(panic: &(dyn Any + Send)) -> Failure {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or(panic.downcast_ref().copied()).unwrap_or("a panic");
    Failure(ISOSTEP_INTERNAL, format!("a bug in Isostep: {text}"))
}

/// The argument `name`, unless it is null.
pub fn given<T>(name: &str, pointer: Option<T>) -> Outcome<T> {
    pointer.ok_or_else(|| Failure(ISOSTEP_NULL, format!("{name}: is null")))
}

/// Writes what `make` gives to the argument `name`, which is checked first.
pub fn fill<T>(
    name: &str,
    out: Option<&mut MaybeUninit<T>>,
    make: impl FnOnce() -> Outcome<T>,
) -> Outcome {
    given(name, out)?.write(make()?);
    Ok(())
}

/// Writes a value for a caller who wants it.
pub fn offer<T>(out: Option<&mut MaybeUninit<T>>, value: T) -> Outcome {
    if let Some(out) = out {
        out.write(value);
    }
    Ok(())
}

/// The refusal of a number that is none of a set of constants.
pub fn no_such(name: &str, value: u32, prefix: &str) -> Failure {
    Failure(ISOSTEP_INVALID, format!("{name}: {value} is not one of the {prefix} constants"))
}
