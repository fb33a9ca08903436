//! Gives a new file the access rules of the one that it replaces.

use std::fs::File;
use std::io;

/// The owner and the mode are kept as far as that is allowed. Only root can give a file away, and some file systems
/// have no permissions.
pub fn inherit(file: &File, earlier: &File) -> io::Result<()> {
    let metadata = earlier.metadata()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let group = Some(metadata.gid());
        let _ = fchown(file, Some(metadata.uid()), group).or_else(|_| fchown(file, None, group));
    }
    #[cfg(target_os = "linux")]
    inherit_attributes(file, earlier)?;
    // Last, since a change of owner clears some bits of the mode.
    let _ = file.set_permissions(metadata.permissions());
    Ok(())
}

/// With an ACL, the group's bits of the mode are only its mask. Without the ACL they would let the whole group in.
#[cfg(target_os = "linux")]
fn inherit_attributes(file: &File, earlier: &File) -> io::Result<()> {
    use rustix::fs::{XattrFlags, fgetxattr, fremovexattr, fsetxattr};

    const POSIX_ACL: &str = "system.posix_acl_access";
    /// Linux's own limit.
    const LONGEST_VALUE: usize = 64 << 10;

    // The new file may have got one from its folder.
    let _ = fremovexattr(file, POSIX_ACL);
    let mut value = vec![0; LONGEST_VALUE];
    for name in [POSIX_ACL, "system.nfs4_acl", "security.selinux"] {
        let Ok(length) = fgetxattr(earlier, name, &mut value[..]) else { continue };
        let outcome = fsetxattr(file, name, &value[..length], XattrFlags::empty());
        // Some mounts give the other two to every file, and let nobody set them.
        if name == POSIX_ACL {
            outcome.map_err(|error| io::Error::other(format!("its ACL cannot be kept: {error}")))?;
        }
    }
    Ok(())
}
