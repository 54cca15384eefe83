// What a Rust program takes from the static part of Microsoft's C runtime.
#include <stdlib.h>
#include <windows.h>

// The linker sorts sections by what follows the `$`, so each pair of these brackets a table.
#define MARK(type, name, section_name) __attribute__((used, section(section_name))) type name = 0
typedef void (*const constructor)(void);
MARK(constructor, first_constructor, ".CRT$XCA");
MARK(constructor, last_constructor, ".CRT$XCZ");
MARK(const PIMAGE_TLS_CALLBACK, before_tls_callbacks, ".CRT$XLA");
MARK(const PIMAGE_TLS_CALLBACK, after_tls_callbacks, ".CRT$XLZ");
MARK(char, first_tls_byte, ".tls");
MARK(char, last_tls_byte, ".tls$ZZZ");

// The loader sets up thread-local storage from these.
ULONG _tls_index;
const IMAGE_TLS_DIRECTORY _tls_used = {
    .StartAddressOfRawData = (ULONG_PTR)&first_tls_byte,
    .EndAddressOfRawData = (ULONG_PTR)&last_tls_byte,
    .AddressOfIndex = (ULONG_PTR)&_tls_index,
    .AddressOfCallBacks = (ULONG_PTR)(&before_tls_callbacks + 1),
};

// Code with floating point refers to the first, and a panic's type to the second. Neither is read.
int _fltused;
void *type_info_vtable __asm__("\"??_7type_info@@6B@\"") = 0;

// libgcc has the same stack probe under another name.
__asm__(".text\n.globl __chkstk\n__chkstk: jmp ___chkstk_ms");

void _initterm(constructor *first, constructor *last);
int main(int count, char **arguments);

// Rust asks Windows for the arguments itself.
void mainCRTStartup(void) {
  _initterm(&first_constructor, &last_constructor);
  exit(main(0, NULL));
}
