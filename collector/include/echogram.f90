! Times a block of an MPI program under Echogram's collector, and does nothing without it. Compile
! this file with the program, but without -finstrument-functions.
!
!   use echogram
!   call echogram_begin("solve")
!   ...
!   call echogram_end()
!
! call echogram_step(), once in each turn of the main loop, says what a step is.
module echogram
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: echogram_begin, echogram_end, echogram_step

  interface
    function dlsym(handle, symbol) bind(c)
      import :: c_ptr, c_char, c_funptr
      type(c_ptr), value :: handle
      character(kind=c_char), intent(in) :: symbol(*)
      type(c_funptr) :: dlsym
    end function
  end interface

  abstract interface
    subroutine beginning(name) bind(c)
      import :: c_char
      character(kind=c_char), intent(in) :: name(*)
    end subroutine
    subroutine ending() bind(c)
    end subroutine
  end interface

  logical :: looked = .false.
  procedure(beginning), pointer :: begin_block => null()
  procedure(ending), pointer :: end_block => null()

contains

  subroutine echogram_begin(name)
    character(*), intent(in) :: name
    type(c_funptr) :: found
    if (.not. looked) then
      found = dlsym(c_null_ptr, "echogram_collector_begin" // c_null_char)
      if (c_associated(found)) then
        call c_f_procpointer(found, begin_block)
        call c_f_procpointer(dlsym(c_null_ptr, "echogram_collector_end" // c_null_char), end_block)
      end if
      looked = .true.
    end if
    if (associated(begin_block)) call begin_block(trim(name) // c_null_char)
  end subroutine

  subroutine echogram_end()
    if (associated(end_block)) call end_block()
  end subroutine

  subroutine echogram_step()
    call echogram_begin("echogram_step")
    call echogram_end()
  end subroutine
end module
