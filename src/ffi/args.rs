//! Turns the caller's pointers into checked inputs and outputs.
//!
//! Outputs are checked before a call acts, so that a bad one changes nothing.
//! They are written through raw pointers, since the caller may pass one buffer as input and output.

#![warn(unsafe_op_in_unsafe_fn)]

use std::ffi::{c_char, c_void};
use std::mem::{self, MaybeUninit};
use std::{ptr, slice};

use super::growth::Growing;
use crate::error::{Result, ensure, error};

/// No struct of ours will ever be larger. A `struct_size` past this was never set.
const MAX_STRUCT_BYTES: usize = 4096;

fn check_pointer<T>(name: &str, pointer: *const T) -> Result<()> {
    ensure!(!pointer.is_null(), NullPointer, "`{name}` is null");
    ensure!(pointer.is_aligned(), BadArgument, "`{name}` is not aligned for its type");
    Ok(())
}

fn check_array<T>(name: &str, data: *const T, len: u32) -> Result<()> {
    check_pointer(name, data)?;
    let fits =
        (len as usize).checked_mul(size_of::<T>()).is_some_and(|bytes| bytes <= i32::MAX as usize);
    ensure!(fits, LimitExceeded, "`{name}` has a length of {len}, which is past every limit");
    Ok(())
}

/// # Safety
/// `data` is null, or points to `len` values that nobody changes during the call.
pub unsafe fn array<'a, T>(name: &str, data: *const T, len: u32) -> Result<&'a [T]> {
    if len == 0 {
        return Ok(&[]);
    }
    check_array(name, data, len)?;
    // SAFETY: the pointer is aligned and not null, the size is in range, and the caller vouches for
    // the memory.
    Ok(unsafe { slice::from_raw_parts(data, len as usize) })
}

/// # Safety
/// As for [`array()`].
pub unsafe fn bytes<'a>(name: &str, data: *const c_void, len: u32) -> Result<&'a [u8]> {
    // SAFETY: the contracts are the same.
    unsafe { array(name, data.cast(), len) }
}

/// # Safety
/// As for [`array()`].
pub unsafe fn text<'a>(name: &str, data: *const c_char, len: u32) -> Result<&'a str> {
    // SAFETY: the contracts are the same.
    let bytes = unsafe { array(name, data.cast(), len) }?;
    str::from_utf8(bytes).map_err(|cause| error!(BadText, "`{name}` is not UTF-8: {cause}"))
}

/// A buffer to be filled whole, for a call that has no input in memory.
///
/// # Safety
/// `data` is null, or points to `len` bytes that nobody else touches during the call.
pub unsafe fn zeroed<'a>(name: &str, data: *mut c_void, len: u32) -> Result<&'a mut [u8]> {
    if len == 0 {
        return Ok(&mut []);
    }
    check_array(name, data.cast::<u8>(), len)?;
    // SAFETY: the pointer and the size were checked, the caller vouches for the memory, and it is
    // initialised before the slice is made.
    unsafe {
        data.cast::<u8>().write_bytes(0, len as usize);
        Ok(slice::from_raw_parts_mut(data.cast(), len as usize))
    }
}

pub fn flag(name: &str, value: u32) -> Result<bool> {
    ensure!(value <= 1, BadArgument, "`{name}` is {value}, and must be 0 or 1");
    Ok(value == 1)
}

/// A struct has no padding at its end, where a later field could be mistaken for one that was set.
pub fn reserved(value: u32) -> Result<()> {
    ensure!(value == 0, BadArgument, "`reserved` is {value}, and must be 0");
    Ok(())
}

/// `decode` is an enum's `from_repr`.
pub fn variant<T>(name: &str, value: u32, decode: fn(u32) -> Option<T>) -> Result<T> {
    decode(value)
        .ok_or_else(|| error!(BadArgument, "`{name}` is {value}, which is not in its enum"))
}

/// Checks the `struct_size` that a `T` starts with. A caller that was built against another header
/// may have a smaller or a larger one.
///
/// # Safety
/// `pointer` is null, or points to a readable `u32`.
unsafe fn struct_size<T: Growing>(name: &str, pointer: *const T) -> Result<usize> {
    check_pointer(name, pointer)?;
    // SAFETY: the pointer is not null, and is aligned for a struct that starts with a `u32`.
    let size = unsafe { pointer.cast::<u32>().read() } as usize;
    ensure!(
        (T::FIRST_BYTES..=MAX_STRUCT_BYTES).contains(&size),
        BadArgument,
        "`{name}->struct_size` is {size}; set it to the struct's size, {}",
        size_of::<T>()
    );
    Ok(size)
}

/// Reads a struct that starts with `struct_size`. Fields that the caller does not know are 0.
///
/// # Safety
/// `pointer` is null, or points to as many bytes as its `struct_size` says. Any bits make a `T`.
pub unsafe fn sized<T: Growing>(name: &str, pointer: *const T) -> Result<T> {
    let mut value = MaybeUninit::<T>::zeroed();
    // SAFETY: the caller vouches for `size` bytes, and no more than a `T` is copied.
    let (value, newer) = unsafe {
        let (size, bytes) = (struct_size(name, pointer)?, pointer.cast::<u8>());
        let known = size.min(size_of::<T>());
        bytes.copy_to_nonoverlapping(value.as_mut_ptr().cast(), known);
        (value.assume_init(), slice::from_raw_parts(bytes.add(known), size - known))
    };
    ensure!(
        newer.iter().all(|&byte| byte == 0),
        BadArgument,
        "`{name}` sets a field that this version of the library does not have; update the library"
    );
    Ok(value)
}

/// As [`sized`], for a struct whose every field has a default. Null gives them all.
///
/// # Safety
/// As for [`sized`].
pub unsafe fn defaulted<T: Growing>(name: &str, pointer: *const T) -> Result<T> {
    // SAFETY: any bits make a `T`, and the contracts are otherwise the same.
    unsafe { if pointer.is_null() { Ok(mem::zeroed()) } else { sized(name, pointer) } }
}

/// Where one value goes.
pub struct Out<T> {
    pointer: *mut T,
    struct_size: Option<usize>,
}

impl<T> Out<T> {
    /// # Safety
    /// `pointer` is null, or may be written to for as long as this value lives.
    pub unsafe fn new(name: &str, pointer: *mut T) -> Result<Self> {
        check_pointer(name, pointer)?;
        Ok(Self { pointer, struct_size: None })
    }

    /// For a struct that starts with `struct_size`, which keeps the caller's value. Fields that we
    /// do not know become 0, and those that the caller does not know are left out.
    ///
    /// # Safety
    /// As for [`Out::new`], for as many bytes as `struct_size` says.
    pub unsafe fn sized(name: &str, pointer: *mut T) -> Result<Self>
    where
        T: Growing,
    {
        // SAFETY: the caller vouches for the struct.
        Ok(Self { pointer, struct_size: Some(unsafe { struct_size(name, pointer) }?) })
    }

    pub fn set(&self, value: T) {
        // SAFETY: the constructor checked the pointer and the size, and its caller vouched for
        // them.
        unsafe {
            let Some(size) = self.struct_size else { return self.pointer.write(value) };
            let (bytes, known) = (self.pointer.cast::<u8>(), size.min(size_of::<T>()));
            bytes.copy_from_nonoverlapping((&raw const value).cast(), known);
            bytes.add(known).write_bytes(0, size - known);
            self.pointer.cast::<u32>().write(size as u32);
        }
    }
}

/// Where some values go, with their count.
pub struct Buffer<T> {
    data: *mut T,
    capacity: usize,
    len: Out<u32>,
}

impl Buffer<u8> {
    /// # Safety
    /// As for [`Buffer::of`].
    pub unsafe fn new<Byte>(data: *mut Byte, capacity: u32, len: *mut u32) -> Result<Self> {
        // SAFETY: the contracts are the same.
        unsafe { Self::of(data.cast(), capacity, len) }
    }
}

impl<T: Copy> Buffer<T> {
    /// Sets the count to 0, which is the answer if there turns out to be nothing to read.
    ///
    /// # Safety
    /// Each pointer is null or may be written to, `data` for `capacity` values, for as long as this
    /// value lives.
    pub unsafe fn of(data: *mut T, capacity: u32, len: *mut u32) -> Result<Self> {
        if capacity > 0 {
            check_pointer("buffer", data)?;
        }
        // SAFETY: the caller vouches for `len`.
        let len = unsafe { Out::new("len", len) }?;
        len.set(0);
        Ok(Self { data, capacity: capacity as usize, len })
    }

    fn reserve(&self, count: usize) -> Result<()> {
        self.len.set(count as u32);
        let capacity = self.capacity;
        ensure!(
            count <= capacity,
            BufferTooSmall,
            "the buffer holds {capacity}, and {count} is needed"
        );
        Ok(())
    }

    /// Writes all of `values`, or only their count.
    pub fn set(&self, values: &[T]) -> Result<()> {
        self.reserve(values.len())?;
        if !values.is_empty() {
            // SAFETY: the buffer has room, so it is not null, and it is not our own memory.
            unsafe { ptr::copy_nonoverlapping(values.as_ptr(), self.data, values.len()) };
        }
        Ok(())
    }

    /// Writes all of `values`, or only their count.
    pub fn collect(&self, values: impl ExactSizeIterator<Item = T>) -> Result<()> {
        self.reserve(values.len())?;
        for (index, value) in (0..self.capacity).zip(values) {
            // SAFETY: the index is within the buffer's capacity.
            unsafe { self.data.add(index).write(value) };
        }
        Ok(())
    }
}
