#!/bin/sh
# Stands in for the C compiler and archiver while Rust is type-checked for another system.
# QuickJS's build script wants its C compiled, which needs that system's SDK; a type check
# reads only the crate's ready-made bindings. So this creates each output file, empty.
for argument; do
    case $argument in
        -out:* | /OUT:*) : >"${argument#*:}" ;;
        -Fo*) : >"${argument#-Fo}" ;;
        /*.o | /*.a) : >"$argument" ;;
    esac
done
