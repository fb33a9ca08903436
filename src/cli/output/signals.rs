//! Cleans up before a signal ends the process.

/// What `clean_up` returns, such as a lock's guard, is kept until the process has ended.
#[cfg(unix)]
pub fn on_fatal<T: 'static>(clean_up: fn() -> T) {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};

    // `nohup` and a script's `&` leave signals ignored, which a handler would undo.
    let fatal = [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal));
    let Ok(mut signals) = signal_hook::iterator::Signals::new(fatal.chain([SIGXFSZ])) else { return };
    let _ = std::thread::Builder::new().spawn(move || {
        // With SIGXFSZ caught, a write past the size limit fails as on a full disk.
        if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
            let _guard = clean_up();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
            std::process::exit(128 + signal);
        }
    });
}

/// Windows calls no handler in a process that has inherited an ignored Ctrl-C.
#[cfg(windows)]
pub fn on_fatal<T: 'static>(clean_up: fn() -> T) {
    let _ = ctrlc::set_handler(move || {
        let _guard = clean_up();
        std::process::exit(130);
    });
}

/// `sigaction` would tell, but nix, rustix and signal-hook have no safe call of it. So this asks Linux's
/// `/proc`, which is quick, and a shell where there is none.
#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    ignored_by_proc(signal).unwrap_or_else(|| ignored_by_child(signal))
}

#[cfg(unix)]
fn ignored_by_proc(signal: i32) -> Option<bool> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    let mask = u128::from_str_radix(mask.trim(), 16).ok()?;
    // The lowest bit stands for signal 1.
    Some(mask & (1 << (signal - 1)) != 0)
}

/// A child inherits what is ignored, and then survives sending the signal to itself.
#[cfg(unix)]
fn ignored_by_child(signal: i32) -> bool {
    use signal_hook::consts::{SIGINT, SIGQUIT};

    // SIGQUIT would dump core. Shells ignore it together with SIGINT.
    let script = format!("kill -{} $$", if signal == SIGQUIT { SIGINT } else { signal });
    std::process::Command::new("/bin/sh").args(["-c", &script]).output().is_ok_and(|child| child.status.success())
}

// Under emulation a test cannot start its own program again.
#[cfg(all(test, target_os = "linux", target_arch = "x86_64"))]
mod tests {
    use std::process::Command;
    use std::sync::Arc;

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    use super::*;

    #[test]
    fn both_ways_of_asking_find_just_the_ignored_signal() {
        const IGNORED: &str = "SUDOKU_CHECK_IGNORED_SIGNAL";
        let signals = [SIGHUP, SIGINT, SIGTERM];
        if let Ok(ignored) = std::env::var(IGNORED) {
            for signal in signals {
                let expected = signal.to_string() == ignored;
                assert_eq!((ignored_by_proc(signal), ignored_by_child(signal)), (Some(expected), expected));
            }
            return;
        }
        // A child gets the default action for a signal that has a handler here, even under `nohup`.
        for signal in signals {
            signal_hook::flag::register_conditional_default(signal, Arc::new(true.into())).unwrap();
        }
        for signal in signals {
            let mut child = Command::new("/bin/sh");
            child.args(["-c", &format!("trap '' {signal}; exec \"$0\" both_ways_of_asking")]);
            let output = child.arg(std::env::current_exe().unwrap()).env(IGNORED, signal.to_string()).output().unwrap();
            let printed = String::from_utf8_lossy(&output.stdout);
            assert!(output.status.success() && printed.contains("1 passed"), "{printed}");
        }
    }
}
