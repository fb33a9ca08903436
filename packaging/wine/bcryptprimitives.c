// Rust's standard library takes random bytes from this DLL. Windows 10 has it, but Wine 8.0 does not.
// It goes into the Wine prefix of the tests, and is no part of a release.

#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T length) {
    return RtlGenRandom(bytes, (ULONG)length);
}
