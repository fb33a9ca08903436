// `pipe FILE COMMAND` runs COMMAND with FILE on a pipe as its standard input, and copies its standard output
// from another pipe. The first lines are in the pipe before COMMAND starts, as those of a quick writer are.

#include <stdio.h>
#include <windows.h>

// Ten lines of grids.
enum { BLOCK = 820 };

static FILE *file;
static HANDLE to_command;

static BOOL send_block(void) {
    char block[BLOCK];
    DWORD length = fread(block, 1, BLOCK, file), written;
    return length > 0 && WriteFile(to_command, block, length, &written, NULL);
}

static DWORD WINAPI send_the_rest(void *unused) {
    while (send_block()) {
    }
    return CloseHandle(to_command);
}

int main(int argc, char **argv) {
    SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = TRUE};
    STARTUPINFOA start = {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES};
    PROCESS_INFORMATION command;
    HANDLE from_command;

    if (argc != 3 || !(file = fopen(argv[1], "rb"))) return 100;
    CreatePipe(&start.hStdInput, &to_command, &inherited, BLOCK);
    CreatePipe(&from_command, &start.hStdOutput, &inherited, 0);
    start.hStdError = GetStdHandle(STD_ERROR_HANDLE);
    // If the command held the writing end too, its input would never end.
    SetHandleInformation(to_command, HANDLE_FLAG_INHERIT, 0);

    send_block();
    if (!CreateProcessA(NULL, argv[2], NULL, NULL, TRUE, 0, NULL, NULL, &start, &command)) return 101;
    CloseHandle(start.hStdInput);
    CloseHandle(start.hStdOutput);
    CreateThread(NULL, 0, send_the_rest, NULL, 0, NULL);

    char block[BLOCK];
    DWORD length, written, status;
    while (ReadFile(from_command, block, BLOCK, &length, NULL)) {
        WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), block, length, &written, NULL);
    }
    WaitForSingleObject(command.hProcess, INFINITE);
    GetExitCodeProcess(command.hProcess, &status);
    return status;
}
